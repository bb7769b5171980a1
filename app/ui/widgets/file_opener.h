#pragma once

#include "ui/model/workbench.h"

#include <QAction>
#include <QWidget>

// Every way in which files come into a window.
class FileOpener : public QObject
{
    Q_OBJECT

public:
    FileOpener(Workbench &bench, QWidget *window);

    void ask();
    void open(const QStringList &paths);
    QList<QAction *> menuItems() const { return m_menuItems; } // to follow Open in the File menu

signals:
    void workspaceChosen(const QString &path);

private:
    Workbench &m_bench;
    QWidget *m_window;
    QList<QAction *> m_menuItems;
};
