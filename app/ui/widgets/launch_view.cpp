#include "ui/widgets/launch_view.h"

#include "ui/model/text.h"
#include "ui/widgets/parts.h"

LaunchView::LaunchView() : m_words(placeholder({}))
{
    (new QVBoxLayout(this))->addWidget(m_words);
}

void LaunchView::setLaunch(const ga_launch_shape &shape, const QString &title)
{
    m_words->setText(text::dotted({title, "grid " + text::size(shape.grid[0], shape.grid[1]),
                                   "block " + text::size(shape.block[0], shape.block[1])}));
}

void LaunchView::clear(const QString &why)
{
    m_words->setText(why);
}
