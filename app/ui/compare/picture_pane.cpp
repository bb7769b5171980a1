#include "ui/compare/picture_pane.h"

#include "ui/common/parts.h"
#include "ui/compare/picture_table.h"
#include "ui/compare/picture_view.h"

Caption::Caption(QWidget *title) : m_subtitle(new Label({}, Label::Faint))
{
    title->setFixedHeight(QFontMetrics(theme::font(1.1, true)).height() + 6);
    m_subtitle->elide();
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(title);
    layout->addWidget(m_subtitle);
}

Caption::Caption(Qt::Alignment side) : Caption(new Label)
{
    m_title = static_cast<Label *>(layout()->itemAt(0)->widget());
    m_title->setFont(theme::font(1.1, true));
    m_title->elide();
    for (Label *label : {m_title, m_subtitle})
        label->setAlignment(side | Qt::AlignVCenter);
}

void Caption::setTitle(const QString &text)
{
    m_title->setText(text);
}

void Caption::setSubtitle(const QString &text)
{
    m_subtitle->setText(text);
}

PicturePane::PicturePane(Viewport &viewport, std::initializer_list<Caption *> captions)
    : m_view(new PictureView(viewport)), m_table(new PictureTable(viewport)),
      m_views(new QStackedLayout)
{
    m_views->addWidget(m_view);
    m_views->addWidget(m_table);
    auto *top = new QHBoxLayout;
    for (Caption *caption : captions)
        top->addWidget(caption, 1);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(5);
    layout->addLayout(top);
    layout->addLayout(m_views, 1);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
}

void PicturePane::setName(const QString &name)
{
    m_view->setAccessibleName(name + " as a picture");
    m_table->setAccessibleName(name + " as a table");
}

void PicturePane::showTable(bool table)
{
    m_views->setCurrentIndex(table ? 1 : 0);
}
