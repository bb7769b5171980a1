#include "ui/import/import_controls.h"

#include <QAbstractItemView>

#include <algorithm>
#include <limits>

namespace
{

constexpr int other = -1; // the item whose value is typed beside the picker

// The first item, whose value is 0, leaves it to detection.
QComboBox *makePicker(const QList<std::pair<QString, int>> &items)
{
    auto *picker = new QComboBox;
    picker->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    picker->addItem("Detect", 0);
    for (const auto &[text, value] : items)
        picker->addItem(text, value);
    return picker;
}

void pick(QComboBox *picker, int value)
{
    picker->setCurrentIndex(picker->findData(value));
}

void showDetectedValue(QComboBox *picker, int value)
{
    const int item = picker->findData(value);
    const QString name = item < 0 ? QString(QChar(value)) : picker->itemText(item);
    picker->setItemText(0, picker->currentIndex() > 0 ? "Detect"
                           : value == 0               ? "Ambiguous"
                                                      : name + " (auto)");
}

void revealForOther(QComboBox *picker, QLineEdit *field)
{
    field->hide();
    QObject::connect(picker, indexChanged, field, [=] {
        field->setVisible(picker->currentData() == other);
        if (field->isVisible())
            field->setFocus();
    });
}

} // namespace

ImportControls::ImportControls()
    : m_separator(makePicker({{"Comma", ','},
                              {"Semicolon", ';'},
                              {"Tab", '\t'},
                              {"Blanks", ' '},
                              {"Bar", '|'},
                              {"Other", other}})),
      m_decimal(makePicker({{"Point", '.'}, {"Comma", ','}})), m_encoding(makePicker({})),
      m_header(makePicker({{"Yes", GA_YES}, {"No", GA_NO}})),
      m_rowLabels(makePicker({{"Yes", GA_YES}, {"No", GA_NO}})),
      m_otherSeparator(described(new QLineEdit, "Other separator")),
      m_otherEncoding(described(new QLineEdit, "Other encoding"))
{
    for (int i = GA_UTF8; const char *name = ga_encoding_name(static_cast<ga_encoding>(i)); i++)
        m_encoding->addItem(name, i);
    m_encoding->addItem("Other", other);
    m_otherEncoding->setPlaceholderText("GBK");
    m_otherEncoding->setToolTip("Any name that iconv knows, such as GBK, Shift_JIS or KOI8-R");
    m_otherEncoding->setFixedWidth(importLabelWidth);
    m_otherSeparator->setMaxLength(1);
    m_otherSeparator->setFixedWidth(36);
    m_otherSeparator->setAlignment(Qt::AlignCenter);
    m_sheet->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_skipLines->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_skipLines->setToolTip("Lines to pass over before anything is detected");
    m_leaveOut->setPlaceholderText("Columns: 1,4-6,date");
    m_leaveOut->setToolTip("Columns, by number or label. Clicking above one leaves it out too.");
    m_leaveOut->setTextMargins(6, 0, 6, 0);

    auto *grid = makeGrid(this, usualSpacing, usualSpacing);
    grid->setColumnMinimumWidth(0, importLabelWidth);
    grid->setColumnStretch(1, 1);
    const auto add = [grid](const QString &name, QWidget *field, QWidget *extra = nullptr) {
        const int row = grid->rowCount();
        auto *label = new QLabel(name);
        label->setBuddy(field);
        field->setAccessibleName(QString(name).remove('&'));
        QBoxLayout *fields = hbox({{field, 1}});
        if (extra)
            fields->addWidget(extra);
        QWidget *holder = panel(fields);
        grid->addWidget(label, row, 0);
        grid->addWidget(holder, row, 1);
        return QList<QWidget *>{label, holder};
    };
    m_forSheets = add("&Sheet", m_sheet);
    m_forText = add("&Separator", m_separator, m_otherSeparator);
    add("&Decimal mark", m_decimal);
    m_forText += add("&Encoding", m_encoding, m_otherEncoding);
    add("&Header", m_header);
    add("&Row labels", m_rowLabels);
    add("S&kip lines", m_skipLines);
    add("Leave &out", m_leaveOut);
    revealForOther(m_separator, m_otherSeparator);
    revealForOther(m_encoding, m_otherEncoding);

    for (const QComboBox *picker :
         {m_sheet, m_separator, m_decimal, m_encoding, m_header, m_rowLabels})
        connect(picker, indexChanged, this, &ImportControls::changed);
    connect(m_skipLines, numberChanged, this, &ImportControls::changed);
    for (const QLineEdit *field : {m_otherSeparator, m_otherEncoding, m_leaveOut})
        connect(field, &QLineEdit::textChanged, this, &ImportControls::changed);
}

ReadChoices ImportControls::choices() const
{
    ReadChoices choices;
    ga_read_options &plain = choices.plain;
    const int separator = m_separator->currentData().toInt();
    plain.separator = separator == other ? *m_otherSeparator->text().toUtf8().constData()
                                         : static_cast<char>(separator);
    plain.decimal = static_cast<char>(m_decimal->currentData().toInt());
    if (m_encoding->currentData() == other)
        choices.encodingName = m_otherEncoding->text().trimmed().toUtf8();
    else
        plain.encoding = static_cast<ga_encoding>(m_encoding->currentData().toInt());
    plain.header = static_cast<ga_choice>(m_header->currentData().toInt());
    plain.row_labels = static_cast<ga_choice>(m_rowLabels->currentData().toInt());
    plain.skip_lines = m_skipLines->value();
    choices.skipColumns = m_leaveOut->text().trimmed().toUtf8();
    choices.variable = m_sheet->currentData().toByteArray();
    return choices;
}

void ImportControls::setChoices(const ReadChoices &choices)
{
    const QSignalBlocker quiet(this);
    const ga_read_options &plain = choices.plain;
    const bool isListed = m_separator->findData(static_cast<int>(plain.separator)) >= 0;
    pick(m_separator, isListed ? plain.separator : other);
    m_otherSeparator->setText(isListed ? QString() : QString(QLatin1Char(plain.separator)));
    pick(m_decimal, plain.decimal);
    pick(m_encoding, choices.encodingName.isEmpty() ? static_cast<int>(plain.encoding) : other);
    m_otherEncoding->setText(choices.encodingName);
    pick(m_header, plain.header);
    pick(m_rowLabels, plain.row_labels);
    m_skipLines->setValue(static_cast<int>(plain.skip_lines));
    m_leaveOut->setText(choices.skipColumns);
}

void ImportControls::suit(const ga_preview &preview)
{
    const QSignalBlocker quiet(this);
    const bool isWorkbook = preview.format == GA_FILE_XLSX;
    m_sheet->clear();
    for (size_t i = 0; isWorkbook && i < preview.variables->count; i++) {
        const ga_variable &sheet = *preview.variables->variables[i];
        const QString remark =
            sheet.description[0] ? QString(" (%1)").arg(sheet.description) : QString();
        m_sheet->addItem(sheet.name + remark, QByteArray(sheet.name));
    }
    m_sheet->setCurrentIndex(static_cast<int>(preview.sheet));
    m_sheet->view()->setMinimumWidth(m_sheet->view()->sizeHintForColumn(0));
    for (QWidget *widget : std::as_const(m_forSheets))
        widget->setVisible(isWorkbook);
    for (QWidget *widget : std::as_const(m_forText))
        widget->setVisible(!isWorkbook);
}

void ImportControls::showDetected(const ga_preview &preview)
{
    showDetectedValue(m_separator, preview.separator);
    showDetectedValue(m_decimal, preview.decimal);
    showDetectedValue(m_encoding, preview.encoding);
    showDetectedValue(m_header, preview.has_header ? GA_YES : GA_NO);
    showDetectedValue(m_rowLabels, preview.has_row_labels ? GA_YES : GA_NO);
    if (m_skipLines->value() == 0)
        m_skipLines->setSpecialValueText(QString::number(preview.lines_skipped) + " (auto)");
}

void ImportControls::leaveOut(QList<qint64> columns)
{
    std::sort(columns.begin(), columns.end());
    QStringList numbers;
    for (const qint64 column : std::as_const(columns))
        numbers << QString::number(column);
    numbers.removeDuplicates();
    m_leaveOut->setText(numbers.join(','));
}
