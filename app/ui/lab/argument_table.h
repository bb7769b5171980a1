#pragma once

#include "ui/common/parts.h"
#include "ui/lab/kernel_lab.h"

class QLineEdit;

// A row for each parameter: what it is bound to, what that comes to, and what is wrong with it.
class ArgumentTable : public QWidget
{
public:
    explicit ArgumentTable(KernelLab &lab);

private:
    struct Row {
        QString name;
        QLineEdit *value;
        Label *meaning, *problem;
        QPushButton *suggestion;
    };

    void showPlan();
    void makeRows(const ga_function &function);
    void takeSuggestions(const QString &only);

    KernelLab &m_lab;
    QGridLayout *m_grid;
    Label *m_help;
    QPushButton *m_takeAll;
    QStringList m_declarations;
    std::vector<Row> m_rows;
};
