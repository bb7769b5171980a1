#pragma once

#include "ui/common/actions.h"
#include "ui/session/workbench.h"

#include <QMainWindow>

class CommandBar;
class FileOpener;
class KernelLab;
class KernelMenu;
class MatrixTab;
class MessageBar;
class QStackedWidget;
class QTabBar;
class ScriptMenu;
class ScriptTab;
class SweepTab;
class WorkspaceFiles;

// Puts the parts together and connects the actions to a workbench, which must outlive it.
class MainWindow : public QMainWindow
{
public:
    enum Tab {
        MatrixPage,
        ScriptPage,
        ComparePage,
        TimingPage,
        SweepPage,
        KernelPage,
        DevicesPage
    };

    explicit MainWindow(Workbench &bench);

    CommandBar &commandBar() const { return *m_commandBar; }
    const MessageBar &messages() const { return *m_messages; }
    const Actions &commands() const { return m_actions; }
    FileOpener &opener() const { return *m_opener; }
    WorkspaceFiles &files() const { return *m_files; }
    KernelLab &lab() const { return *m_lab; }
    KernelMenu &kernelMenu() const { return *m_kernelMenu; }
    ScriptMenu &scriptMenu() const { return *m_scriptMenu; }
    Tab currentTab() const;
    void showTab(Tab tab);

protected:
    void closeEvent(QCloseEvent *event) override;

private:
    QWidget *makeTabs();
    void layOut();
    void fillStatusBar();
    void makeMenus();
    void connectActions();
    void connectWorkbench();
    void connectDocument();
    void connectKernelLab();
    void connectScript();
    void startExample(const ga_example &example);
    void showRun();
    void reopenRun();
    void reopenKernel(const Run &run);
    void copyCommand();
    void enableActions();

    Workbench &m_bench;
    Actions m_actions;
    CommandBar *m_commandBar;
    MessageBar *m_messages;
    QTabBar *m_tabBar;
    QStackedWidget *m_pages;
    MatrixTab *m_matrixTab;
    ScriptMenu *m_scriptMenu;
    ScriptTab *m_scriptTab;
    SweepTab *m_sweepTab;
    KernelLab *m_lab;
    KernelMenu *m_kernelMenu;
    FileOpener *m_opener;
    WorkspaceFiles *m_files;
};
