#include "ui/compare/beside_dialog.h"

#include "ui/common/text.h"
#include "ui/session/report.h"
#include "ui/session/verdict_banner.h"

#include <QComboBox>
#include <QHeaderView>
#include <QIdentityProxyModel>
#include <QTreeWidget>

namespace
{

constexpr QSize dialogSize(940, 680);
constexpr int nameWidth = 170;
constexpr int changeWidth = 150;

// The history with each run in one line, which tells runs of one expression apart.
class RunLines : public QIdentityProxyModel
{
public:
    RunLines(History &history, QObject *parent) : QIdentityProxyModel(parent), m_history(history)
    {
        setSourceModel(&history);
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        if (!index.isValid() || role != Qt::DisplayRole)
            return QIdentityProxyModel::data(index, role);
        const Run &run = m_history.at(index.row());
        return text::dotted({text::clock(run.time), run.request.expression, run.side(1).label});
    }

private:
    const History &m_history;
};

QComboBox *makePicker(const QString &name, QAbstractItemModel *runs, int row)
{
    auto *picker = new QComboBox;
    picker->setAccessibleName(name);
    picker->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    picker->setModel(runs);
    picker->setCurrentIndex(row);
    return picker;
}

void addHeading(QTreeWidget &table, const QString &title)
{
    auto *item = new QTreeWidgetItem(&table, {title});
    item->setFont(0, theme::font(1.05, true));
    item->setTextAlignment(0, Qt::AlignLeft | Qt::AlignBottom);
    item->setSizeHint(
        0, {0, table.fontMetrics().height() * (table.topLevelItemCount() > 1 ? 4 : 3) / 2});
}

void addRow(QTreeWidget &table, const ga_contrast_row &row)
{
    const auto shown = [](const char *value) { return *value ? QString(value).simplified() : "–"; };
    const QString change = *row.change || !row.differs ? row.change : "differs";
    auto *item =
        new QTreeWidgetItem(&table, {row.name, shown(row.values[0]), shown(row.values[1]), change});
    const QPalette palette = table.palette();
    const QColor accent = theme::colour(theme::Tone::Neutral, palette);
    item->setSizeHint(0, {0, table.fontMetrics().height() + 6});
    item->setForeground(0, theme::faintText(palette));
    item->setForeground(3, row.differs ? palette.text().color() : theme::faintText(palette));
    for (int column : {1, 2}) {
        item->setToolTip(column, text::toolTip(row.values[column - 1]));
        item->setFont(column, theme::font(1, row.differs));
    }
    for (int column = 0; row.differs && column < table.columnCount(); column++)
        item->setBackground(column, theme::blend(palette.base().color(), accent, 0.12));
}

} // namespace

BesideDialog::BesideDialog(History &history, int row, QWidget *parent)
    : QDialog(parent), m_history(history), m_pickers(), m_banner(new VerdictBanner),
      m_table(new QTreeWidget), m_onlyDifferences(new QPushButton("Only what &differs"))
{
    setWindowTitle("Two runs side by side");
    setAttribute(Qt::WA_DeleteOnClose);
    auto *runs = new RunLines(history, this);
    const int older = std::min(row + 1, history.rowCount() - 1);
    m_pickers = {makePicker("First run", runs, older), makePicker("Second run", runs, older - 1)};
    layOut();
    for (const QComboBox *picker : m_pickers)
        connect(picker, qOverload<int>(&QComboBox::currentIndexChanged), this,
                &BesideDialog::refresh);
    connect(&history, &History::dataChanged, this, &BesideDialog::refresh);
    connect(m_onlyDifferences, &QPushButton::toggled, this, &BesideDialog::refresh);
    refresh();
    resize(dialogSize.boundedTo(parent->size()));
}

void BesideDialog::layOut()
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_table->setAccessibleName("Both runs");
    m_table->setHeaderLabels({"", "First run", "Second run", "Change"});
    m_table->setHeaderHidden(true);
    m_table->setRootIsDecorated(false);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    QHeaderView *columns = m_table->header();
    columns->setStretchLastSection(false);
    columns->resizeSection(0, nameWidth);
    columns->setSectionResizeMode(1, QHeaderView::Stretch);
    columns->setSectionResizeMode(2, QHeaderView::Stretch);
    columns->resizeSection(3, changeWidth);

    // The pickers head their columns.
    auto *pickers = new QHBoxLayout;
    pickers->setContentsMargins(nameWidth - 6, 0, changeWidth + 12, 0);
    for (QComboBox *picker : m_pickers)
        pickers->addWidget(picker, 1);
    m_onlyDifferences->setCheckable(true);
    m_onlyDifferences->setAutoDefault(false);
    m_onlyDifferences->setAccessibleName("Only what differs");
    auto *close = new QPushButton("Close");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    auto *bottom = new QHBoxLayout;
    bottom->addWidget(m_onlyDifferences);
    bottom->addStretch();
    bottom->addWidget(close);

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(pageMargins);
    layout->setSpacing(10);
    layout->addWidget(m_banner);
    layout->addLayout(pickers);
    layout->addWidget(m_table, 1);
    layout->addLayout(bottom);
}

void BesideDialog::refresh()
{
    const Report first(m_history.at(m_pickers[0]->currentIndex()));
    const Report second(m_history.at(m_pickers[1]->currentIndex()));
    m_table->clear();
    ga_contrast *contrast = nullptr;
    if (ga_error error{};
        ga_contrast_create(first.get(), second.get(), &contrast, &error) != GA_OK) {
        m_banner->present({Glyph::Exclamation, theme::Tone::Bad}, error.message, {});
        return;
    }
    m_banner->present({Glyph::Information, theme::Tone::Neutral}, contrast->headline,
                      contrast->detail);
    QString group;
    for (size_t i = 0; i < contrast->count; i++) {
        const ga_contrast_row &row = *contrast->rows[i];
        if (m_onlyDifferences->isChecked() && !row.differs)
            continue;
        if (std::exchange(group, row.group) != row.group)
            addHeading(*m_table, group);
        addRow(*m_table, row);
    }
    ga_contrast_free(contrast);
}
