#include "ui/common/form_dialog.h"

#include <QDialogButtonBox>

constexpr int fieldWidth = 260;
constexpr int rowGap = 6;

FormDialog::FormDialog(QWidget *parent, const QString &title, const QString &verb) : QDialog(parent)
{
    setWindowTitle(title);
    m_refusal->setMinimumHeight(2 * m_refusal->fontMetrics().height());
    m_form->setVerticalSpacing(rowGap);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_accept = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    setLayout(vbox({m_form, m_refusal, buttons}, usualSpacing, pageMargins));
    layout()->setSizeConstraint(QLayout::SetFixedSize);
    m_accept->setDefault(true); // only now that it is in the dialog
}

void FormDialog::add(const QString &name, QWidget *field)
{
    field->setAccessibleName(QString(name).remove('&'));
    field->setMinimumWidth(fieldWidth);
    const int rows = m_form->rowCount();
    addField(m_form, name, field);
    if (rows == 0)
        field->setFocus();
    else
        setTabOrder(m_form->itemAt(rows - 1, QFormLayout::FieldRole)->widget(), field);
}

QLineEdit *FormDialog::addText(const QString &name, const QString &text)
{
    auto *field = new QLineEdit(text);
    field->setTextMargins(6, 0, 6, 0);
    add(name, field);
    connect(field, &QLineEdit::textChanged, this, &FormDialog::check);
    return field;
}

void FormDialog::setShown(QWidget *field, bool isShown)
{
    field->setVisible(isShown);
    m_form->labelForField(field)->setVisible(isShown);
}

void FormDialog::setCheck(std::function<QString()> refusal)
{
    m_check = std::move(refusal);
    check();
}

void FormDialog::check()
{
    say(m_check(), Label::Error);
    setAcceptable(m_refusal->text().isEmpty());
}

void FormDialog::say(const QString &text, Label::Ink ink)
{
    m_refusal->setInk(ink);
    m_refusal->setText(text);
}
