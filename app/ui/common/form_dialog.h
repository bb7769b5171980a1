#pragma once

#include "ui/common/parts.h"

#include <QDialog>
#include <QLineEdit>

#include <functional>

// Named fields above a line that says what is wrong with them. It is accepted only when nothing is.
class FormDialog : public QDialog
{
public:
    FormDialog(QWidget *parent, const QString &title, const QString &verb);

    void add(const QString &name, QWidget *field);
    QLineEdit *addText(const QString &name, const QString &text); // checked as it changes
    void addRemark(QWidget *remark) { m_form->addRow(remark); }   // under the fields
    void setShown(QWidget *field, bool isShown);

    void setCheck(std::function<QString()> refusal); // empty when all is well
    void check();
    void setAcceptable(bool isAcceptable)
    {
        m_accept->setEnabled(isAcceptable);
    }                                              // until the next check
    void say(const QString &text, Label::Ink ink); // in the place of a refusal, which it is not

private:
    QFormLayout *m_form = new QFormLayout;
    Label *m_refusal = Label::make({}, Label::Error)->named("fault")->wrap();
    QPushButton *m_accept = nullptr;
    std::function<QString()> m_check;
};
