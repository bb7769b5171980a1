#include "ui/sheet/edit_actions.h"

#include "ui/common/actions.h"
#include "ui/common/dialogs.h"
#include "ui/common/form_dialog.h"
#include "ui/common/pickers.h"
#include "ui/common/text.h"
#include "ui/session/making.h"
#include "ui/sheet/sheet_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace
{

// Returns at once; the dialog fills the sheet's selection when accepted.
void askToFill(Editor &editor, SheetView &sheet, bool isSeries)
{
    const ga_area block = sheet.selectedCells();
    const Matrix &matrix = *sheet.cells().matrix();
    const ga_dtype dtype = matrix.dtype();
    auto *dialog = new FormDialog(sheet.window(),
                                  "Fill " + text::size(block.rows, block.cols) + " cells", "Fill");
    QLineEdit *value = dialog->addText(isSeries ? "&Start" : "&Value",
                                       text::scalar(matrix.at({block.row, block.col}), dtype));
    QLineEdit *step =
        isSeries ? dialog->addText(block.rows > 1 ? "Step per &row" : "Step per &column", "1")
                 : nullptr;
    value->selectAll();
    dialog->setCheck([=] {
        const QString reason = cellRefusal(dtype, value->text());
        return reason.isEmpty() && step ? cellRefusal(GA_FLOAT64, step->text()) : reason;
    });
    QObject::connect(dialog, &QDialog::accepted, &editor,
                     [=, &editor, entry = QPersistentModelIndex(sheet.cells().entry())] {
                         editor.fill(entry, block, value->text(), step ? step->text() : "0");
                     });
    present(dialog);
}

// Marks the clipboard's text as this program's, whose decimal mark needs no guessing.
const char *const ownFormat = "application/x-gpuarith-cells";
const char *const resultName = "ans";

QList<QKeySequence> keys(const char *portable)
{
    return QKeySequence::listFromString(portable);
}

QList<QKeySequence> keys(QKeySequence::StandardKey standard)
{
    return QKeySequence::keyBindings(standard);
}

// For keys that mean other things elsewhere.
void confine(QAction *action, QWidget &widget)
{
    action->setShortcutContext(Qt::WidgetShortcut);
    widget.addAction(action);
}

void putOnClipboard(const QByteArray &text)
{
    auto *content = new QMimeData;
    content->setData("text/plain", text);
    content->setData(ownFormat, "1");
    QGuiApplication::clipboard()->setMimeData(content);
}

} // namespace

EditActions::EditActions(Workbench &bench, Editor &editor, SheetView &sheet, const Actions &actions)
    : QObject(&sheet), m_bench(bench), m_editor(editor), m_sheet(sheet),
      m_pasteAsNew(actions.paste), m_menu(new QMenu("&Edit", &sheet))
{
    m_undo = make({}, keys("Ctrl+Z"), [this] { travel(Way::Undo); });
    m_redo = make({}, keys("Ctrl+Y; Ctrl+Shift+Z"), [this] { travel(Way::Redo); });
    m_goTo = forCells("&Go to cell…", keys("Ctrl+G"), [] {});
    makeClipboardActions();
    makeFillActions();
    makeLineActions();
    makeMatrixMenu(actions);

    m_menu->setFont(theme::font(1));
    m_menu->addActions({m_undo, m_redo});
    m_menu->addSeparator();
    m_menu->addActions(m_clipboard);
    m_menu->addSeparator();
    m_menu->addMenu("&Fill")->addActions(m_fills);
    m_menu->addMenu("R&ows")->addActions(m_rows);
    m_menu->addMenu("Colum&ns")->addActions(m_cols);
    m_menu->addAction(forCells("Select &all", keys("Ctrl+A"), [this] { m_sheet.selectAll(); }));
    m_menu->addAction(m_goTo);
    m_menu->addSeparator();
    m_menu->addActions(m_matrix);

    connect(&editor, &Editor::copied, this, putOnClipboard);
    connect(&editor, &Editor::starting, this, &EditActions::enable);
    connect(&editor, &Editor::settled, this, &EditActions::enable);
    connect(&sheet, &SheetView::menuWanted, this, &EditActions::popUp);
    connect(&bench.workspace(), &Workspace::changed, this, &EditActions::enable);
    connect(&bench.matrixSelection(), &QItemSelectionModel::currentChanged, this,
            &EditActions::enable);
    sheet.installEventFilter(this);
    enable();
}

QAction *EditActions::make(const QString &text, const QList<QKeySequence> &keys,
                           std::function<void()> work)
{
    auto *action = new QAction(text, this);
    action->setShortcuts(keys);
    connect(action, &QAction::triggered, this, [this, work = std::move(work)] {
        if (m_sheet.isAncestorOf(m_sheet.window()->focusWidget()))
            m_sheet.setFocus(); // which enters what is being typed
        m_sheet.hideHint();
        work();
    });
    return action;
}

QAction *EditActions::forCells(const QString &text, const QList<QKeySequence> &keys,
                               std::function<void()> work)
{
    m_needingCells << make(text, keys, std::move(work));
    return m_needingCells.last();
}

QAction *EditActions::forChange(const QString &text, const QString &title, ga_edit_kind kind,
                                const QList<QKeySequence> &keys)
{
    return forCells(text, keys, [this, title, kind] {
        m_editor.change(entry(), title, kind, m_sheet.selectedCells());
    });
}

void EditActions::makeClipboardActions()
{
    const auto copying = [this](ga_notation notation, bool cuts) {
        return [=] { m_editor.copy(entry(), m_sheet.selectedCells(), notation, cuts); };
    };
    m_paste = make("&Paste", keys(QKeySequence::Paste), [this] { paste(0); });
    auto *special = new QMenu("Paste &special", m_menu);
    special->addAction(m_pasteAsNew);
    special->addAction(forCells("With a decimal &comma", {}, [this] { paste(','); }));
    special->addAction(forCells("With a decimal p&oint", {}, [this] { paste('.'); }));
    QAction *clear = forChange("C&lear to 0", "clearing", GA_EDIT_FILL, keys("Del; Backspace"));
    confine(clear, m_sheet);
    m_clipboard = {
        forCells("Cu&t", keys(QKeySequence::Cut), copying(GA_NOTATION_TABS, true)),
        forCells("&Copy", keys(QKeySequence::Copy), copying(GA_NOTATION_TABS, false)),
        forCells("Copy for MATLA&B", keys("Ctrl+Shift+M"), copying(GA_NOTATION_MATLAB, false)),
        m_paste,
        special->menuAction(),
        clear};
}

void EditActions::makeFillActions()
{
    const auto asking = [this](bool isSeries) {
        return [=] { askToFill(m_editor, m_sheet, isSeries); };
    };
    m_fills = {forChange("Fill &down", "filling", GA_EDIT_FILL_DOWN, keys("Ctrl+D")),
               forChange("Fill &right", "filling", GA_EDIT_FILL_RIGHT, keys("Ctrl+Shift+D")),
               forCells("Fill with a &value…", {}, asking(false)),
               forCells("Fill with a &series…", {}, asking(true))};
}

void EditActions::makeLineActions()
{
    m_rows = {forChange("Insert rows &above", "inserting rows", GA_EDIT_INSERT_ROWS),
              forCells("Insert rows belo&w", {}, [this] { insertAfter(Qt::Vertical); }),
              forChange("&Delete rows", "deleting rows", GA_EDIT_DELETE_ROWS)};
    m_cols = {forChange("&Insert columns left", "inserting columns", GA_EDIT_INSERT_COLS),
              forCells("Insert columns &right", {}, [this] { insertAfter(Qt::Horizontal); }),
              forChange("D&elete columns", "deleting columns", GA_EDIT_DELETE_COLS)};
    const auto bySelection = [this](int index) {
        return [=] {
            const bool isColumns = m_sheet.hasWholeColumns() && !m_sheet.hasWholeRows();
            (isColumns ? m_cols : m_rows).at(index)->trigger();
        };
    };
    confine(forCells({}, keys("Ctrl++; Ctrl+="), bySelection(0)), m_sheet);
    confine(forCells({}, keys("Ctrl+-"), bySelection(2)), m_sheet);
}

void EditActions::makeMatrixMenu(const Actions &actions)
{
    m_convert = new QMenu("Con&vert matrix to", m_menu);
    for (const ga_dtype dtype : allTypes()) {
        m_convert->addAction(
            make(ga_dtype_name(dtype), {}, [this, dtype] { m_editor.convert(entry(), dtype); }));
    }
    m_duplicate = make("&Duplicate matrix", {}, [this] {
        m_editor.afterEdits([this, original = QPersistentModelIndex(entry())] {
            if (original.isValid())
                duplicateMatrix(m_bench, original);
        });
    });
    m_keep = make("&Keep ans as an input", keys("Ctrl+Shift+K"), [this] { keep(); });
    m_keep->setToolTip("Give this result a name of its own, so that the next run leaves it alone");
    m_matrix = {m_keep, actions.rename, m_duplicate, m_convert->menuAction(), actions.remove};
    auto *whole = new QMenu(m_menu);
    whole->setObjectName(matrixMenuName);
    whole->addAction(actions.save);
    whole->addActions(m_matrix);
}

void EditActions::paste(char decimal)
{
    const QMimeData *content = QGuiApplication::clipboard()->mimeData();
    if (!entry().isValid())
        m_pasteAsNew->trigger();
    else if (content)
        m_editor.paste(entry(), m_sheet.selectedCells(), content->text().toUtf8(),
                       content->hasFormat(ownFormat) ? '.' : decimal);
}

void EditActions::insertAfter(Qt::Orientation header)
{
    const ga_area b = m_sheet.selectedCells();
    if (header == Qt::Vertical)
        m_editor.change(entry(), "inserting rows", GA_EDIT_INSERT_ROWS,
                        {b.row + b.rows, 0, b.rows, 1});
    else
        m_editor.change(entry(), "inserting columns", GA_EDIT_INSERT_COLS,
                        {0, b.col + b.cols, 1, b.cols});
}

void EditActions::travel(Way way)
{
    const QString title = m_bench.workspace().log().title(way);
    m_editor.travel(way);
    if (!m_sheet.isVisible() && entry().isValid() &&
        !title.isEmpty()) // so nothing else shows what happened
        emit m_bench.engine().noted((way == Way::Undo ? "Undid " : "Redid ") + title + '.');
}

void EditActions::keep()
{
    Workspace &workspace = m_bench.workspace();
    const QString name = workspace.unusedName();
    workspace.setData(workspace.find(resultName), name, Qt::EditRole);
    emit m_bench.engine().noted("The result is now called " + name +
                                ", and stays when you run again.");
}

void EditActions::popUp(const QPoint &position, Qt::Orientations headers)
{
    auto *menu = new QMenu(m_menu);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setFont(m_menu->font());
    menu->addActions(m_clipboard);
    menu->addMenu("&Fill")->addActions(m_fills);
    for (const Qt::Orientation header : {Qt::Vertical, Qt::Horizontal}) {
        if (headers.testFlag(header)) {
            menu->addSeparator();
            menu->addActions(header == Qt::Vertical ? m_rows : m_cols);
        }
    }
    menu->popup(position);
}

bool EditActions::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide)
        enable();
    return false;
}

void EditActions::enable()
{
    const Workspace &workspace = m_bench.workspace();
    const NamedMatrix *current = m_bench.currentMatrix();
    for (const Way way : {Way::Undo, Way::Redo}) {
        QAction *action = way == Way::Undo ? m_undo : m_redo;
        const QString title = workspace.log().title(way);
        action->setText(((way == Way::Undo ? "&Undo " : "R&edo ") + title).trimmed());
        action->setEnabled(!title.isEmpty() || m_editor.isWorking()); // which may yet add a step
    }
    for (QAction *action : std::as_const(m_needingCells))
        action->setEnabled(current && m_sheet.isVisible());
    m_paste->setEnabled(!current || m_sheet.isVisible());
    m_keep->setEnabled(workspace.find(resultName).isValid());
    m_duplicate->setEnabled(current != nullptr);
    m_convert->setEnabled(current != nullptr);
    for (QAction *action : m_convert->actions())
        action->setEnabled(current && action->text() != ga_dtype_name(current->matrix.dtype()));
}
