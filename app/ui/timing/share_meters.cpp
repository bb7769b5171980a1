#include "ui/timing/share_meters.h"

#include "ui/common/meter.h"
#include "ui/common/parts.h"

namespace
{

// In the unit of the peak that bounds it.
QString rate(ga_run_record side)
{
    std::array<char, GA_TEXT_SIZE> buffer{};
    side.is_compute_bound = side.limit == GA_LIMIT_ARITHMETIC;
    return ga_format_rate(&side, buffer.data());
}

QWidget *meterFor(const ga_run_record &side, int series)
{
    auto *block = new QWidget;
    auto *layout = new QVBoxLayout(block);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    auto *name = new Label(side.label);
    name->setFont(theme::font(1, true));
    auto *top = new QHBoxLayout;
    top->addWidget(name, 1);
    layout->addLayout(top);
    const bool hasShare = side.limit != GA_LIMIT_UNKNOWN;
    if (hasShare) {
        top->addWidget(new Label(rate(side)));
        layout->addWidget(new Meter(side.share, series));
    }
    const auto say = [layout](const QString &sentence, Label::Ink ink) {
        auto *label = new Label(sentence, ink);
        label->setWordWrap(true);
        layout->addWidget(label);
    };
    say(side.share_sentence, hasShare ? Label::Normal : Label::Faint);
    if (side.share_remark[0])
        say(side.share_remark, Label::Faint);
    return block;
}

} // namespace

ShareMeters::ShareMeters() : m_sides(new QVBoxLayout)
{
    setObjectName("shares");
    setMinimumWidth(220);
    auto *title = new Label("Share of the device's peak");
    title->setFont(theme::font(1.05, true));
    title->setFixedHeight(28); // level with the charts' titles
    m_sides->setSpacing(16);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(title);
    layout->addLayout(m_sides);
    layout->addStretch(1);
}

void ShareMeters::present(const Sides &sides)
{
    deleteWidgets(m_sides);
    for (size_t i = 0; i < sides.size(); i++)
        m_sides->addWidget(meterFor(sides[i], seriesOf(sides, i)));
}
