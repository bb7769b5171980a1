#pragma once

#include "ui/import/file_watcher.h"
#include "ui/import/importer.h"

#include <QAction>
#include <QPointer>
#include <QWidget>

class ImportDialog;
class MessageBar;
class QMenu;

// Every way in which files come into a window: Open, dropping, the recent ones and reloading. A
// QFileOpenEvent that is sent to the window opens its file too.
class FileOpener : public QObject
{
    Q_OBJECT

public:
    FileOpener(Workbench &bench, QWidget *window);

    void ask();
    void open(const QStringList &paths);
    void paste(const QString &table);   // as a new matrix, unless it is a script
    QList<QAction *> menuItems() const; // to follow Open in the File menu
    const Importer &importer() const { return m_importer; }

signals:
    void workspaceChosen(const QString &path);
    void kernelChosen(const QString &path);
    void scriptChosen(const QString &path);
    void scriptPasted(const QString &text);

protected:
    bool eventFilter(QObject *target, QEvent *event) override;

private:
    MessageBar *messages() const;
    void showDialog();
    void listRecentFiles();
    Import rereading(const QString &name) const;
    void reload(const QStringList &names);
    void offerToReload();
    void enableActions();

    Workbench &m_bench;
    QWidget *m_window;
    Importer m_importer;
    FileWatcher m_watcher;
    QPointer<ImportDialog> m_dialog;
    QMenu *m_recent;
    QAction *m_reload, *m_importAgain;
};
