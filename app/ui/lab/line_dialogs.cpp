#include "ui/lab/line_dialogs.h"

#include "ui/common/dialogs.h"
#include "ui/common/form_dialog.h"
#include "ui/common/matlab_lexer.h"
#include "ui/lab/generators.h"

#include <QShortcut>

namespace
{

class LinesDialog : public FormDialog
{
public:
    LinesDialog(KernelLab &lab, QWidget *parent, const QString &title, const QString &verb,
                const QString &help)
        : FormDialog(parent, title, verb),
          m_editor(new CodeEditor(
              title, new MatlabLexer([&lab] { return lab.bench().workspace().names(); }),
              MatlabLexer::colour))
    {
        m_editor->setFixedSize(560, 190);
        addRemark(Label::make(help, Label::Faint)->wrap());
        addRemark(m_editor);
        connect(new QShortcut(QKeySequence(Qt::Key_Escape), this), &QShortcut::activated, this,
                &QDialog::reject);
        connect(new QShortcut(QKeySequence("Ctrl+Return"), this), &QShortcut::activated, this,
                [this] {
                    for (QPushButton *button : findChildren<QPushButton *>()) {
                        if (button->isDefault())
                            button->click();
                    }
                });
    }

    QString text() const { return m_editor->text().remove('\r').trimmed(); }

    void ask(const QString &lines, const std::function<QString()> &check)
    {
        m_editor->setSource(lines);
        m_editor->setFocus();
        setCheck(check);
        connect(m_editor, &CodeEditor::textChanged, this, &FormDialog::check);
        present(this);
    }

private:
    CodeEditor *m_editor;
};

} // namespace

void askForInputs(KernelLab &lab, QWidget *parent)
{
    if (!lab.function())
        return;
    const Workspace &workspace = lab.bench().workspace();
    auto *dialog = new LinesDialog(
        lab, parent, "Random inputs", "Make",
        "Each line makes a matrix, which takes the type of its pointer. Sizes may have names: "
        "after M = 256, a parameter M gets that number, and a stress varies it.");
    QObject::connect(dialog, &QDialog::accepted, &lab,
                     [&lab, dialog] { makeInputs(lab.bench(), dialog->text()); });
    dialog->ask(
        proposeInputs(*lab.function(), *lab.plan(), workspace.entries()),
        [&workspace, dialog] { return refusalOfInputs(dialog->text(), workspace.entries()); });
}

// A faulty script is taken too, since its matrices may be yet to come.
void askForExpectedScript(KernelLab &lab, QWidget *parent)
{
    auto *dialog = new LinesDialog(lab, parent, "Expected script", "Use",
                                   "The variable that is assigned last is the result. A pointer "
                                   "that is named after another variable is a result too.");
    QObject::connect(dialog, &QDialog::accepted, &lab, [&lab, dialog] {
        if (lab.request())
            lab.edit([dialog](RunRequest &request) { request.expression = dialog->text(); });
    });
    dialog->ask(lab.request()->expression, [] { return QString(); });
}
