#pragma once

#include "ui/session/editor.h"
#include "ui/session/workbench.h"

#include <QMenu>

struct Actions;
class SheetView;

// The Edit menu and the sheet's own menus. A text field that has the focus keeps its usual keys.
class EditActions : public QObject
{
public:
    // Of the menu for a whole matrix, which the window's list of matrices shows too.
    static constexpr const char *matrixMenuName = "matrixMenu";

    EditActions(Workbench &bench, Editor &editor, SheetView &sheet, const Actions &actions);

    QMenu *menu() const { return m_menu; }
    QAction *goTo() const { return m_goTo; }
    QAction *keepResult() const { return m_keep; }

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    QAction *make(const QString &text, const QList<QKeySequence> &keys, std::function<void()> work);
    QAction *forCells(const QString &text, const QList<QKeySequence> &keys,
                      std::function<void()> work);
    QAction *forChange(const QString &text, const QString &title, ga_edit_kind kind,
                       const QList<QKeySequence> &keys = {});
    void makeClipboardActions();
    void makeFillActions();
    void makeLineActions();
    void makeMatrixMenu(const Actions &actions);

    void paste(char decimal);
    void insertAfter(Qt::Orientation header);
    void travel(Way way);
    void keep();
    void popUp(const QPoint &position, Qt::Orientations headers);
    void enable();
    QModelIndex entry() const { return m_bench.matrixSelection().currentIndex(); }

    Workbench &m_bench;
    Editor &m_editor;
    SheetView &m_sheet;
    QAction *m_pasteAsNew;
    QMenu *m_menu;
    QMenu *m_convert = nullptr;
    QAction *m_undo = nullptr, *m_redo = nullptr, *m_paste = nullptr, *m_goTo = nullptr;
    QAction *m_duplicate = nullptr, *m_keep = nullptr;
    QList<QAction *> m_clipboard, m_fills, m_rows, m_cols, m_matrix;
    QList<QAction *> m_needingCells;
};
