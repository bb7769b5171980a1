#include "ui/import/import_dialog.h"

#include "ui/common/pickers.h"
#include "ui/common/text.h"
#include "ui/import/import_controls.h"
#include "ui/import/import_summary.h"
#include "ui/import/preview_table.h"
#include "ui/import/variable_list.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QProgressBar>
#include <QScreen>
#include <QStackedWidget>

#include <algorithm>

namespace
{

constexpr QSize usualSize(1060, 600);
constexpr int formWidth = 290;
constexpr int progressSteps = 1000;

} // namespace

ImportDialog::ImportDialog(Workbench &bench, Importer &importer, QWidget *window)
    : QDialog(window), m_bench(bench), m_importer(importer), m_summary(new ImportSummary),
      m_body(new QWidget), m_controls(new ImportControls), m_type(new TypePicker("As in the file")),
      m_name(new QLineEdit), m_nameRefusal(new Label({}, Label::Error)),
      m_pages(new QStackedWidget), m_table(new PreviewTable), m_variables(new VariableList),
      m_forAll(new QCheckBox("Same choices for &all the others")), m_progress(new QProgressBar),
      m_activity(new Label({}, Label::Faint)), m_skip(new QPushButton("Sk&ip this file")),
      m_load(new QPushButton("&Load"))
{
    setObjectName("importDialog");
    m_type->setObjectName("importType");
    m_pages->addWidget(m_table);
    m_pages->addWidget(m_variables);
    m_pages->addWidget(placeholder("This format says by itself how it is to be read."));
    auto *body = new QHBoxLayout(m_body);
    body->setContentsMargins({});
    body->setSpacing(16);
    body->addWidget(makeForm());
    body->addWidget(m_pages, 1);

    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(pageMargins);
    column->setSpacing(12);
    column->addWidget(m_summary);
    column->addWidget(m_body, 1);
    column->addLayout(makeFooter());
    m_load->setDefault(true); // only now that it is in the dialog
    resize(usualSize.boundedTo(window->screen()->availableSize() * 0.94));
    connectControls();
    showFile();
}

QWidget *ImportDialog::makeForm()
{
    m_name->setAccessibleName("Name");
    m_name->setTextMargins(6, 0, 6, 0);
    m_nameRefusal->setWordWrap(true);
    auto *result = new QFormLayout;
    addField(result, "&Type", m_type);
    addField(result, "&Name", m_name);
    result->labelForField(m_type)->setMinimumWidth(importLabelWidth);

    auto *form = new QWidget;
    form->setFixedWidth(formWidth);
    auto *column = new QVBoxLayout(form);
    column->setContentsMargins({});
    column->setSpacing(6);
    column->addWidget(m_controls);
    column->addLayout(result);
    column->addWidget(m_nameRefusal);
    column->addStretch();
    return form;
}

QLayout *ImportDialog::makeFooter()
{
    m_progress->setFixedSize(formWidth, 10);
    m_progress->setTextVisible(false);
    m_activity->elide();
    m_forAll->setAccessibleName("Same choices");
    m_skip->setAccessibleName("Skip this file");
    m_load->setAccessibleName("Load");
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(m_skip, QDialogButtonBox::ActionRole);
    buttons->addButton(m_load, QDialogButtonBox::AcceptRole);
    for (QPushButton *button : {m_load, m_skip, buttons->button(QDialogButtonBox::Cancel)}) {
        button->setAutoDefault(false); // Enter means Load, wherever the focus has gone
        button->setMinimumWidth(std::max(88, button->sizeHint().width()));
    }
    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *row = new QHBoxLayout;
    row->setSpacing(16);
    row->addWidget(m_forAll);
    row->addWidget(m_progress);
    row->addWidget(m_activity, 1);
    row->addWidget(buttons);
    return row;
}

void ImportDialog::connectControls()
{
    connect(&m_importer, &Importer::asked, this, &ImportDialog::showFile);
    connect(&m_importer, &Importer::changed, this, &ImportDialog::showPreview);
    connect(m_controls, &ImportControls::changed, this, &ImportDialog::choose);
    connect(m_type, qOverload<int>(&QComboBox::currentIndexChanged), this, &ImportDialog::choose);
    connect(m_variables, &QTreeWidget::itemChanged, this, &ImportDialog::choose);
    connect(m_table, &PreviewTable::columnToggled, this, &ImportDialog::toggleColumn);
    connect(m_name, &QLineEdit::textChanged, this, &ImportDialog::updateButtons);
    connect(&m_bench.workspace(), &Workspace::changed, this, &ImportDialog::updateButtons);
    connect(m_skip, &QPushButton::clicked, this, [this] {
        if (m_importer.isAsking())
            m_importer.skip();
    });
    connect(&m_bench.engine(), &Engine::progressed, this,
            [this](const QString &stage, double fraction) {
                if (!m_importer.isLoading())
                    return;
                const bool isOurs =
                    stage.startsWith("Opening " + m_importer.current().reading.shownName);
                m_activity->setText(isOurs ? stage : "Waiting for the work in hand: " + stage);
                m_progress->setMaximum(fraction < 0 || !isOurs ? 0 : progressSteps);
                m_progress->setValue(qRound(fraction * progressSteps));
                m_progress->update();
            });
}

void ImportDialog::showFile()
{
    const Import &import = m_importer.current();
    const Preview &preview = m_importer.preview();
    const QSignalBlocker quiet(m_type);
    m_controls->setChoices(import.reading.choices);
    m_controls->setVisible(preview.isText());
    m_type->choose(import.reading.choices.dtype);
    m_variables->offer(preview.variables(), import.reading.choices.variable);
    m_pages->setCurrentIndex(preview.isText() ? 0 : preview.variables().isEmpty() ? 2 : 1);
    m_name->setModified(false);
    m_table->scrollToTop();
    showPreview();
    (m_load->isEnabled() ? static_cast<QWidget *>(m_load) : m_table)->setFocus();
}

void ImportDialog::showPreview()
{
    const Preview &preview = m_importer.preview();
    const int others = m_importer.othersWaiting();
    setWindowTitle("Import " + m_importer.current().reading.shownName +
                   (others > 0 ? ", then " + text::count(others, "more file") : QString()));
    if (std::exchange(m_shown, preview.facts) != preview.facts) {
        m_controls->showDetected(*m_shown);
        m_table->display(m_shown);
    }
    m_summary->describe(m_importer, m_variables->chosen());
    offerRemedies();
    updateButtons();
}

void ImportDialog::offerRemedies()
{
    if (!m_importer.preview().isText() || m_importer.fault().isEmpty() || m_shown->shape.cols == 0)
        return;
    const auto setOption = [this](const QString &text, char ga_read_options::*field, char value) {
        m_summary->offer(text, [=] {
            ReadChoices choices = m_controls->choices();
            choices.plain.*field = value;
            m_controls->setChoices(choices);
            choose();
        });
    };
    QList<qint64> texts = numbersOf(m_shown->text_columns);
    if (texts.isEmpty() && m_importer.current().faultyColumn > 0)
        texts << m_importer.current().faultyColumn;
    if (m_shown->decimal == 0) {
        setOption("Decimal comma", &ga_read_options::decimal, ',');
        if (m_shown->separator == 0)
            setOption("Two columns", &ga_read_options::separator, ',');
        else
            setOption("Thousands mark", &ga_read_options::decimal, '.');
    } else if (!texts.isEmpty()) {
        m_summary->offer(
            texts.size() == 1 ? "Leave out column " + QString::number(texts[0])
                              : "Leave out " + text::count(texts.size(), "text column"),
            [this, texts] { m_controls->leaveOut(numbersOf(m_shown->left_out) + texts); });
    }
}

void ImportDialog::updateButtons()
{
    if (!m_importer.isAsking())
        return;
    const Import &import = m_importer.current();
    const QList<QByteArray> variables = m_variables->chosen();
    const bool isLoading = m_importer.isLoading();
    const bool isOne = variables.size() <= 1;
    const QString offered =
        import.name.isEmpty() ? m_importer.nameFor(variables.value(0)) : import.name;
    if (!m_name->isModified() && !isLoading) {
        const QSignalBlocker quiet(m_name);
        m_name->setText(isOne ? offered : QString());
    }
    const bool isGood = !isOne || isLoading || (import.replaces && m_name->text() == import.name);
    m_name->setEnabled(isOne);
    m_name->setPlaceholderText(isOne ? "" : "As in the file");
    m_nameRefusal->setText(isGood ? QString() : m_bench.workspace().nameRefusal(m_name->text()));

    const bool lacksVariable = m_variables->topLevelItemCount() > 0 && variables.isEmpty();
    // After a fault deep in the file, Load tries again: the file may have been mended.
    const Preview &preview = m_importer.preview();
    const bool isDeep = !import.fault.isEmpty() && (!preview.isText() || preview.fault.isEmpty());
    const bool cannotLoad = !m_importer.fault().isEmpty() && !isDeep;
    m_load->setEnabled(!isLoading && !cannotLoad && !lacksVariable &&
                       m_nameRefusal->text().isEmpty());
    m_body->setEnabled(!isLoading);
    m_summary->setEnabled(!isLoading);
    m_progress->setVisible(isLoading);
    m_skip->setVisible(m_importer.othersWaiting() > 0);
    m_forAll->setVisible(m_importer.othersWaiting() > 0 && preview.isText() && !isLoading);
    if (!isLoading)
        m_activity->clear();
}

void ImportDialog::choose()
{
    if (!m_importer.isAsking())
        return;
    ReadChoices choices = m_controls->choices();
    choices.dtype = m_type->choice();
    m_importer.choose(choices);
    updateButtons();
}

void ImportDialog::toggleColumn(qint64 column)
{
    QList<qint64> columns = numbersOf(m_shown->left_out);
    if (!columns.removeOne(column))
        columns << column;
    m_controls->leaveOut(columns);
}

void ImportDialog::accept()
{
    if (m_importer.isAsking() && m_load->isEnabled())
        m_importer.accept(m_name->text(), m_variables->chosen(),
                          m_forAll->isVisible() && m_forAll->isChecked());
}
