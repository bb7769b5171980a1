#include "ui/widgets/file_opener.h"

#include "ui/widgets/dialogs.h"

FileOpener::FileOpener(Workbench &bench, QWidget *window)
    : QObject(window), m_bench(bench), m_window(window)
{
}

void FileOpener::ask()
{
    auto *dialog = makeReadingDialog(m_window, "Open matrices", QFileDialog::ExistingFiles);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { open(dialog->selectedFiles()); });
    present(dialog);
}

void FileOpener::open(const QStringList &paths)
{
    for (const QString &path : paths) {
        if (path.endsWith(".gpuarith", Qt::CaseInsensitive))
            emit workspaceChosen(path);
        else
            m_bench.open(path);
    }
}
