#include "ui/sheet/fill_dialog.h"

#include "ui/common/dialogs.h"
#include "ui/common/form_dialog.h"
#include "ui/common/text.h"
#include "ui/sheet/sheet_view.h"

void askToFill(Editor &editor, SheetView &sheet, bool isSeries)
{
    const ga_area block = sheet.selection();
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
