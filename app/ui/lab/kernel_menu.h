#pragma once

#include "ui/lab/kernel_lab.h"

#include <QMenu>

// What can be asked of the kernel lab, and the question before an edited source is replaced.
class KernelMenu : public QMenu
{
    Q_OBJECT

public:
    KernelMenu(KernelLab &lab, QAction *stop, QWidget *window);

    // `expression` becomes its expected result.
    void openFile(const QString &path, const QString &expression);
    // Takes the run's kernel unless that would lose a source, and tells whether it did.
    bool reopen(const Run &run);

    QAction *const create, *const open, *const save, *const saveAs, *const takeFromRun;
    QAction *const makeInputs;
    // The owner connects these.
    QAction *const run, *const stress, *const sanitize, *const tryBlocks, *const tune, *const stop;
    QMenu *const lessons; // each action's data is its index for ga_lesson_at

signals:
    void fileChosen(const QString &path);
    void opened(); // a kernel that the user asked for

private:
    void makeLessons();
    void askForFile();
    void saveSource(bool asksWhere, const KernelLab::Then &then = {});
    void leave(const KernelLab::Then &then);
    void enableActions();

    KernelLab &m_lab;
};
