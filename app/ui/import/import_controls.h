#pragma once

#include "ui/common/parts.h"
#include "ui/session/named_matrix.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

// What can be settled about a text file or a sheet. Each control starts out showing what was
// detected.
class ImportControls : public QWidget
{
    Q_OBJECT

public:
    ImportControls();

    ReadChoices choices() const;
    void setChoices(const ReadChoices &choices); // without a signal
    void
    suit(const ga_preview &preview); // offers a workbook's sheets, or what only text leaves open
    void showDetected(const ga_preview &preview);
    void leaveOut(QList<qint64> columns);

signals:
    void changed();

private:
    QComboBox *m_sheet = new QComboBox;
    QList<QWidget *> m_forSheets, m_forText;
    QComboBox *m_separator, *m_decimal, *m_encoding, *m_header, *m_rowLabels;
    QLineEdit *m_otherSeparator, *m_otherEncoding;
    QSpinBox *m_skipLines = numberBox(0);
    QLineEdit *m_leaveOut = new QLineEdit;
};

constexpr int importLabelWidth = 96;
