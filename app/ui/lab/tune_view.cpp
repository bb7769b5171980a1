#include "ui/lab/trials_view.h"

#include "ui/common/text.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace
{

enum Column { BadgeColumn, ShapeColumn, LaunchColumn, OutcomeColumn };
constexpr int badgeSize = 14;
constexpr const char *failure = "smallest that fails";

class BadgeDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        QRectF square(0, 0, badgeSize, badgeSize);
        square.moveCenter(QRectF(option.rect).center());
        Badge::of(static_cast<ga_verdict>(index.data(Qt::UserRole).toInt()))
            .paint(*painter, square, option.palette);
    }

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex & /*index*/) const override
    {
        return {badgeSize + 12, option.fontMetrics.height() + 7};
    }
};

QString launchOf(const ga_launch_shape &shape)
{
    if (shape.grid[0] == 0)
        return "not launched";
    return "grid " + text::size(shape.grid[0], shape.grid[1]) + ", block " +
           text::size(shape.block[0], shape.block[1]);
}

QString outcomeOf(const ga_trial &trial, bool isNotable)
{
    const QString verdict = trial.verdict == GA_ROUNDING ? "right" : ga_verdict_name(trial.verdict);
    if (isNotable && trial.verdict == GA_WRONG)
        return failure;
    return trial.varies ? verdict + ", but varies" : verdict;
}

} // namespace

TrialsView::TrialsView()
{
    m_readout->setAlignment(Qt::AlignTop);
    // The map should not move when a longer sentence comes up below it.
    m_readout->setMinimumHeight(2 * fontMetrics().lineSpacing());
    m_blocks->setLayout(vbox({{m_map, 1000}, {m_readout, 1}}));

    m_shapes->setHeaderLabels({"", "Shape", "Launch", "Outcome"});
    m_shapes->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_shapes->setMinimumHeight(5 * fontMetrics().lineSpacing());
    m_shapes->setHeaderHidden(true);
    m_shapes->setRootIsDecorated(false);
    m_shapes->setFrameShape(QFrame::NoFrame);
    m_shapes->setSelectionMode(QAbstractItemView::NoSelection);
    m_shapes->setItemDelegateForColumn(BadgeColumn, new BadgeDelegate(this));
    m_shapes->header()->setStretchLastSection(false);
    m_shapes->header()->setMinimumSectionSize(badgeSize);
    m_shapes->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_shapes->header()->setSectionResizeMode(ShapeColumn, QHeaderView::Stretch);

    addWidget(placeholder("Stress tries odd and tiny shapes, again and again.\n"
                          "Try block shapes finds the fastest block."));
    addWidget(panel(vbox({m_banner, {m_blocks, 1}, {m_shapes, 1}}, 8)));
    connect(m_map, &BlockMap::currentChanged, this, &TrialsView::readOut);
    connect(m_map, &BlockMap::chosen, this, &TrialsView::blockChosen);
}

void TrialsView::present(const ga_trials &trials, bool isStress)
{
    m_banner->present(Badge::of(trials.verdict), trials.headline, trials.detail);
    m_blocks->setVisible(!isStress);
    m_shapes->setVisible(isStress);
    setCurrentIndex(1);
}

void TrialsView::showBlocks(std::shared_ptr<const ga_trials> trials)
{
    present(*trials, false);
    m_map->present(std::move(trials));
}

// The last comes first, since that is the one that failed.
void TrialsView::showStress(const std::shared_ptr<const ga_trials> &trials)
{
    present(*trials, true);
    m_shapes->clear();
    const int outcomeWidth = QFontMetrics(theme::font(1, true)).horizontalAdvance(failure) + 20;
    for (size_t i = trials->count; i-- > 0;) {
        const ga_trial &trial = *trials->trials[i];
        const bool isNotable = &trial == trials->notable;
        auto *item = new QTreeWidgetItem(
            m_shapes, {{}, trial.title, launchOf(trial.shape), outcomeOf(trial, isNotable)});
        item->setData(BadgeColumn, Qt::UserRole, static_cast<int>(trial.verdict));
        item->setSizeHint(OutcomeColumn, {outcomeWidth, 0});
        item->setTextAlignment(OutcomeColumn, Qt::AlignRight | Qt::AlignVCenter);
        for (const int column : {ShapeColumn, LaunchColumn, OutcomeColumn}) {
            item->setFont(column, theme::font(1, isNotable && column != LaunchColumn));
            item->setToolTip(column, text::toolTip(trial.sentence));
        }
    }
}

void TrialsView::readOut()
{
    const ga_trial *trial = m_map->current();
    const bool isWrong = trial && trial->verdict == GA_WRONG;
    m_readout->setInk(isWrong ? Label::Error : Label::Normal);
    if (!trial) {
        m_readout->clear();
    } else if (isWrong) {
        m_readout->setText(QString("%1: %2").arg(trial->title, trial->sentence));
    } else {
        m_readout->setText(
            text::dotted({trial->title, text::ms(trial->kernel.median),
                          trial->slowdown > 1
                              ? text::number(trial->slowdown, 3) + "× as long as the best"
                              : "the best",
                          QString("occupancy %1%").arg(qRound(100 * trial->occupancy))}) +
            '\n' + (trial->verdict == GA_ROUNDING ? "Click a shape to use it." : trial->sentence));
    }
}
