#include "ui/import/import_summary.h"

#include "ui/common/text.h"

namespace
{

// The headline has the file's name already.
QString withoutName(QString sentence, const QString &name)
{
    if (sentence.startsWith(name + ": ") || sentence.startsWith(name + ", "))
        sentence.remove(0, name.size() + 2);
    return sentence.left(1).toUpper() + sentence.mid(1);
}

} // namespace

ImportSummary::ImportSummary()
    : Card(24), m_headline(new Label), m_details(new Label), m_remedies(new QHBoxLayout)
{
    m_headline->setObjectName("importHeadline");
    m_headline->setFont(theme::font(1.15, true));
    m_headline->elide();
    m_details->setObjectName("importDetails");
    m_details->setWordWrap(true);
    m_details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto *texts = new QVBoxLayout;
    texts->setSpacing(3);
    texts->addStretch();
    texts->addWidget(m_headline);
    texts->addWidget(m_details);
    texts->addStretch();
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(0, 6, 0, 6);
    row->addLayout(texts, 1);
    row->addLayout(m_remedies);
    // Room for two lines of details, so that the controls below stay where they are.
    row->addStrut(4 * fontMetrics().lineSpacing());
}

void ImportSummary::describe(const Importer &importer, const QList<QByteArray> &variables)
{
    const Reading &reading = importer.current().reading;
    const QString &name = reading.shownName;
    const Preview &preview = importer.preview();
    if (!importer.fault().isEmpty()) {
        const bool isAmbiguous =
            preview.isText() && preview.facts->decimal == 0 && preview.facts->shape.cols > 0;
        tell(isAmbiguous ? Badge{Glyph::Question, theme::Tone::Doubtful}
                         : Badge{Glyph::Exclamation, theme::Tone::Bad},
             name + (isAmbiguous ? " can be read in two ways." : " cannot be read like this."),
             withoutName(importer.fault(), name));
        return;
    }
    if (!preview.variables().isEmpty()) {
        tell({Glyph::Information, theme::Tone::Neutral},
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
    QString result = text::shape(facts.shape);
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
    auto *button = new QPushButton(text);
    button->setAccessibleName(text);
    button->setAutoDefault(false);
    button->setProperty("primary", true);
    connect(button, &QPushButton::clicked, this, remedy);
    m_remedies->addWidget(button);
}
