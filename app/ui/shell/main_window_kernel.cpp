// How the kernel lab joins the rest of the window.
#include "ui/common/message_bar.h"
#include "ui/import/file_opener.h"
#include "ui/lab/kernel_menu.h"
#include "ui/session/command_bar.h"
#include "ui/shell/main_window.h"

void MainWindow::connectKernelLab()
{
    const auto launch = [this](QAction *action, KernelTask task) {
        connect(action, &QAction::triggered, this, [this, task] {
            if (!m_lab->canRun()) // Qt 5 triggers a disabled action too
                return;
            m_messages->clear();
            m_lab->start(task);
        });
    };
    launch(m_kernelMenu->run, KernelTask::Run);
    launch(m_kernelMenu->stress, KernelTask::Stress);
    launch(m_kernelMenu->tryBlocks, KernelTask::Blocks);

    const auto open = [this](const QString &path) {
        m_kernelMenu->openFile(path, m_commandBar->request().expression);
    };
    connect(m_opener, &FileOpener::kernelChosen, this, open);
    connect(m_kernelMenu, &KernelMenu::fileChosen, this, open);
    connect(m_kernelMenu, &KernelMenu::opened, this, [this] {
        m_messages->clear();
        showTab(KernelPage);
    });
    // Run again can fail while another tab shows, or one without this kernel.
    connect(&m_bench.kernels(), &KernelRunner::failed, this,
            [this](ga_status, const QString &message) {
                if (currentTab() != KernelPage || !m_lab->request())
                    m_messages->addError(message);
            });
}

void MainWindow::reopenKernel(const Run &run)
{
    if (!m_kernelMenu->reopen(run))
        m_messages->addNote("The Kernel tab keeps your edited source. For this run's, use "
                            "Kernel > Take the selected run's kernel.");
}
