#include "ui/import/import_dialog.h"

#include "gpuarith.h"
#include "ui/common/text.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QScreen>
#include <QTreeWidget>

#include <algorithm>
#include <functional>

// What the current file will become or why it cannot, with buttons for the likely remedies.
class ImportSummary : public Card
{
public:
    ImportSummary();

    void describe(const Importer &importer,
                  const QList<QByteArray> &variables); // and offers nothing
    void offer(const QString &text, const std::function<void()> &remedy);

private:
    void tell(Badge badge, const QString &headline, const QString &details);

    Label *m_headline = Label::make()->named("importHeadline")->bold(1.15)->elide();
    Label *m_details = Label::make()->named("importDetails")->wrap();
    QHBoxLayout *m_remedies = new QHBoxLayout;
};

namespace
{

// The headline has the file's name already.
QString withoutName(QString sentence, const QString &name)
{
    for (const QString &start : {name, name.section(':', 0, -2)}) { // with its sheet, or without
        if (sentence.startsWith(start + ": ") || sentence.startsWith(start + ", "))
            sentence.remove(0, start.size() + 2);
    }
    return sentence.left(1).toUpper() + sentence.mid(1);
}

} // namespace

ImportSummary::ImportSummary() : Card(24)
{
    m_details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QBoxLayout *texts = vbox({spring(), m_headline, m_details, spring()}, 3);
    QBoxLayout *row = hbox({{texts, 1}, m_remedies}, usualSpacing, {0, 6, 0, 6});
    setLayout(row);
    // Room for two lines of details, so that the controls below stay where they are.
    row->addStrut(4 * fontMetrics().lineSpacing());
}

void ImportSummary::describe(const Importer &importer, const QList<QByteArray> &variables)
{
    const Reading &reading = importer.current().reading;
    const Preview &preview = importer.preview();
    const QString name =
        reading.shownName + (preview.sheet().isEmpty() ? QString() : ':' + preview.sheet());
    if (!importer.fault().isEmpty()) {
        const bool isAmbiguous =
            preview.isTable() && preview.facts->decimal == 0 && preview.facts->shape.cols > 0;
        tell(isAmbiguous ? Badge{Glyph::Question, theme::Tone::Doubtful} : Badge::failure,
             name + (isAmbiguous ? " can be read in two ways." : " cannot be read like this."),
             withoutName(importer.fault(), name));
        return;
    }
    if (!preview.variables().isEmpty()) {
        tell(Badge::information,
             name + " holds " + text::count(preview.variables().size(), "variable") + '.',
             variables.size() > 1 ? text::count(variables.size()) + " of them will be loaded."
                                  : "Tick those that you want to load.");
        return;
    }
    const ga_preview &facts = *preview.facts;
    QStringList notes;
    if (facts.is_estimate)
        notes << "Only the start of its " + text::bytes(facts.file_bytes) + " has been looked at.";
    for (const QString &note : preview.notes)
        notes << withoutName(note, name);
    QString result = text::shape({facts.shape, facts.pages});
    if (reading.choices.dtype != GA_DTYPE_AUTO && reading.choices.dtype != facts.shape.dtype)
        result += QString(", to be converted to ") + ga_dtype_name(reading.choices.dtype);
    tell({Glyph::Tick, theme::Tone::Good},
         name + (facts.is_estimate ? " reads as about " : " reads as ") + result + '.',
         notes.join(' '));
}

void ImportSummary::tell(Badge badge, const QString &headline, const QString &details)
{
    setBadge(badge);
    m_headline->setText(headline);
    m_details->setText(details);
    m_details->setVisible(!details.isEmpty());
    while (QLayoutItem *item = m_remedies->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater(); // it may be in the midst of its click
        delete item;
    }
}

void ImportSummary::offer(const QString &text, const std::function<void()> &remedy)
{
    auto *button = primary(textButton(text));
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, remedy);
    m_remedies->addWidget(button);
}

// The variables of a .mat or .npz file, of which the matrices can be ticked.
class VariableList : public QTreeWidget
{
public:
    VariableList();

    // Ticks `chosen`, or else the first matrix.
    void offer(const QList<const ga_variable *> &variables, QByteArray chosen);
    void describe(const QList<const ga_variable *> &variables); // the same ones, as they now load
    QList<QByteArray> chosen() const;
};

VariableList::VariableList()
{
    setAccessibleName("Variables");
    setHeaderLabels({"Variable", "In the file", "Loads as"});
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setSelectionMode(NoSelection);
    header()->setSectionResizeMode(QHeaderView::Stretch);
}

void VariableList::offer(const QList<const ga_variable *> &variables, QByteArray chosen)
{
    const QSignalBlocker quiet(this);
    clear();
    for (const ga_variable *variable : variables) {
        auto *item = new QTreeWidgetItem(this, {variable->name, variable->description});
        if (chosen.isEmpty() && variable->is_matrix)
            chosen = variable->name;
        item->setData(0, Qt::UserRole, QByteArray(variable->name));
        item->setSizeHint(0, {0, 28});
        item->setCheckState(0, variable->is_matrix && chosen == variable->name ? Qt::Checked
                                                                               : Qt::Unchecked);
        item->setDisabled(!variable->is_matrix);
    }
}

void VariableList::describe(const QList<const ga_variable *> &variables)
{
    const QSignalBlocker quiet(this);
    for (int row = 0; row < std::min<qsizetype>(topLevelItemCount(), variables.size()); row++) {
        const ga_variable &variable = *variables[row];
        topLevelItem(row)->setText(
            2, variable.is_matrix ? text::shape({variable.shape, variable.pages}) : "Not a matrix");
    }
}

QList<QByteArray> VariableList::chosen() const
{
    QList<QByteArray> names;
    for (int row = 0; row < topLevelItemCount(); row++) {
        if (topLevelItem(row)->checkState(0) == Qt::Checked)
            names << topLevelItem(row)->data(0, Qt::UserRole).toByteArray();
    }
    return names;
}

constexpr QSize usualSize(1060, 600);
constexpr int formWidth = 290;

ImportDialog::ImportDialog(Workbench &bench, Importer &importer, QWidget *window)
    : QDialog(window), m_bench(bench), m_importer(importer), m_summary(new ImportSummary),
      m_variables(new VariableList),
      m_forAll(described(new QCheckBox("Same choices for &all the others"), "Same choices")),
      m_progress(new ProgressBar({formWidth, 10})), m_skip(textButton("Sk&ip this file")),
      m_load(new QPushButton("&Load"))
{
    setObjectName("importDialog");
    m_type->setObjectName("importType");
    m_pages->addWidget(m_table);
    m_pages->addWidget(m_variables);
    m_pages->addWidget(m_noChoice);
    m_body->setLayout(hbox({makeForm(), {m_pages, 1}}, 16));

    setLayout(vbox({m_summary, {m_body, 1}, makeFooter()}, 12, pageMargins));
    m_load->setDefault(true); // only now that it is in the dialog
    resize(usualSize.boundedTo(window->screen()->availableSize() * 0.94));
    connectControls();
    showFile();
}

QWidget *ImportDialog::makeForm()
{
    m_name->setTextMargins(6, 0, 6, 0);
    m_pageAxis->addItem("Last: a[i, j, k]", int{GA_PAGES_LAST});
    m_pageAxis->addItem("First: a[k, i, j]", int{GA_PAGES_FIRST});
    m_pageAxis->setToolTip("Which of NumPy's cells becomes A(i, j, k)");
    addField(m_fields, "Pa&ges", m_pageAxis);
    addField(m_fields, "&Type", m_type);
    addField(m_fields, "&Name", m_name);
    m_fields->labelForField(m_type)->setMinimumWidth(importLabelWidth);

    auto *form = new QWidget;
    form->setFixedWidth(formWidth);
    form->setLayout(vbox({m_controls, m_fields, m_nameRefusal, spring()}, 6));
    return form;
}

QLayout *ImportDialog::makeFooter()
{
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

    return hbox({m_forAll, m_progress, {m_activity, 1}, buttons}, 16);
}

void ImportDialog::connectControls()
{
    connect(&m_importer, &Importer::asked, this, &ImportDialog::showFile);
    connect(&m_importer, &Importer::changed, this, &ImportDialog::showPreview);
    connect(m_controls, &ImportControls::changed, this, &ImportDialog::choose);
    connect(m_type, indexChanged, this, &ImportDialog::choose);
    connect(m_pageAxis, indexChanged, this, &ImportDialog::choose);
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
                m_progress->present(isOurs ? fraction : -1);
            });
}

void ImportDialog::showFile()
{
    const Import &import = m_importer.current();
    const Preview &preview = m_importer.preview();
    const QSignalBlocker quiet(m_type);
    const QSignalBlocker quietAxis(m_pageAxis);
    const bool hasPages = preview.leavesPagesOpen();
    m_pageAxis->setCurrentIndex(hasPages && import.reading.choices.plain.pages == GA_PAGES_FIRST);
    m_pageAxis->setVisible(hasPages);
    m_fields->labelForField(m_pageAxis)->setVisible(hasPages);
    m_noChoice->setText(
        hasPages ? "NumPy does not say which dimension counts the pages.\n"
                   "A photo's colours come last. A batch of matrices usually comes first."
                 : "This format says by itself how it is to be read.");
    m_controls->setChoices(import.reading.choices);
    m_controls->suit(*preview.facts);
    m_controls->setVisible(preview.isTable());
    m_type->choose(import.reading.choices.dtype);
    m_variables->offer(preview.variables(), import.reading.choices.variable);
    m_pages->setCurrentIndex(preview.isTable() ? 0 : preview.variables().isEmpty() ? 2 : 1);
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
    m_variables->describe(preview.variables());
    m_summary->describe(m_importer, m_variables->chosen());
    offerRemedies();
    updateButtons();
}

void ImportDialog::offerRemedies()
{
    if (!m_importer.preview().isTable() || m_importer.fault().isEmpty() || m_shown->shape.cols == 0)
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
        import.name.isEmpty()
            ? m_importer.nameFor(import, variables.value(0, m_importer.preview().sheet()))
            : import.name;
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
    const bool isDeep = !import.fault.isEmpty() && (!preview.isTable() || preview.fault.isEmpty());
    const bool cannotLoad = !m_importer.fault().isEmpty() && !isDeep;
    m_load->setEnabled(!isLoading && !cannotLoad && !lacksVariable &&
                       m_nameRefusal->text().isEmpty());
    m_body->setEnabled(!isLoading);
    m_summary->setEnabled(!isLoading);
    m_progress->setVisible(isLoading);
    m_skip->setVisible(m_importer.othersWaiting() > 0);
    m_forAll->setVisible(m_importer.othersWaiting() > 0 && preview.isTable() && !isLoading);
    if (!isLoading)
        m_activity->clear();
}

void ImportDialog::choose()
{
    if (!m_importer.isAsking())
        return;
    ReadChoices choices = m_controls->choices();
    // What was chosen for one sheet's layout does not suit the next.
    if (const QByteArray shown = m_importer.preview().sheet();
        !shown.isEmpty() && choices.variable != shown) {
        const QByteArray sheet = std::exchange(choices, {}).variable;
        choices.variable = sheet;
        m_controls->setChoices(choices);
        m_table->scrollToTop();
    }
    choices.dtype = m_type->choice();
    choices.plain.pages = static_cast<ga_page_axis>(m_pageAxis->currentData().toInt());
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
