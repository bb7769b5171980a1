#include "ui/widgets/resource_panel.h"

#include "ui/widgets/parts.h"

ResourcePanel::ResourcePanel() : m_words(placeholder({}))
{
    (new QVBoxLayout(this))->addWidget(m_words);
}

void ResourcePanel::setProgram(const ga_program *program, const ga_kernel_plan *plan)
{
    m_words->setText(program && plan ? plan->occupancy.sentence : "");
}
