#include "ui/widgets/trials_view.h"

#include "ui/widgets/parts.h"

TrialsView::TrialsView() : m_words(placeholder({}))
{
    (new QVBoxLayout(this))->addWidget(m_words);
}

void TrialsView::showBlocks(std::shared_ptr<const ga_trials> trials)
{
    m_words->setText(trials->headline);
}

void TrialsView::showStress(std::shared_ptr<const ga_trials> trials)
{
    m_words->setText(trials->headline);
}

void TrialsView::clear()
{
    m_words->clear();
}
