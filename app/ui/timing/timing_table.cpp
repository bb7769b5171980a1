#include "ui/timing/timing_table.h"

#include "ui/common/text.h"

#include <vector>

namespace
{

struct Cell {
    QString heading, value, remark;
};

Cell timeCell(const QString &heading, const ga_time &time)
{
    return {heading, text::ms(time.median),
            time.samples > 1 ? text::ms(time.q1) + " – " + text::ms(time.q3) : "timed once"};
}

QString howItRan(const ga_run_record &side)
{
    QStringList parts;
    if (!side.is_gpu)
        parts << text::count(side.threads, "thread");
    if (side.tiles > 1)
        parts << text::count(side.tiles, "tile");
    if (side.block[0] > 0) {
        parts << "grid " + text::size(side.grid[0], side.grid[1]) + ", block " +
                     text::size(side.block[0], side.block[1]);
    }
    return text::dotted(parts);
}

std::vector<Cell> cellsFor(const ga_run_record &side, bool withTransfers, bool withNetwork)
{
    std::vector<Cell> cells{{"Medians and quartiles", side.label, side.device_name},
                            timeCell("Total", side.total)};
    const auto addTransfer = [&](const QString &heading, const ga_time &time) {
        if (withTransfers)
            cells.push_back(time.median > 0 ? timeCell(heading, time) : Cell{heading, "–", {}});
    };
    addTransfer("Upload", side.upload);
    cells.push_back(timeCell("Kernel", side.kernel));
    addTransfer("Download", side.download);
    if (withNetwork)
        cells.push_back(side.network.samples > 0 ? timeCell("Network", side.network)
                                                 : Cell{"Network", "–", {}});
    const auto sent = static_cast<qint64>(side.sent_bytes);
    cells.push_back(
        {"First pass", text::ms(side.first_ms), sent > 0 ? text::bytes(sent) + " sent" : ""});
    cells.push_back({"Set-up", text::ms(side.setup_ms), "not in total"});
    cells.push_back({"Variant", side.variant, howItRan(side)});
    return cells;
}

} // namespace

TimingTable::TimingTable() : m_grid(new QGridLayout(this))
{
    setObjectName("figures");
    m_grid->setContentsMargins(4, 9, 4, 9);
    m_grid->setHorizontalSpacing(18);
    m_grid->setVerticalSpacing(0);
}

void TimingTable::present(const Sides &sides)
{
    deleteWidgets(m_grid);
    for (int column = 0; column < m_grid->columnCount(); column++)
        m_grid->setColumnStretch(column, 0);
    const bool withTransfers = sides[0].download.median > 0 || sides[1].download.median > 0;
    const bool withNetwork = sides[0].network.samples + sides[1].network.samples > 0;
    for (size_t side = 0; side < sides.size(); side++) {
        const std::vector<Cell> cells = cellsFor(sides[side], withTransfers, withNetwork);
        const int row = 1 + 2 * static_cast<int>(side);
        for (size_t i = 0; i < cells.size(); i++) {
            const int column = static_cast<int>(i);
            const bool isProse = i == 0 || i + 1 == cells.size();
            auto *value = new Label(cells[i].value);
            auto *remark = new Label(cells[i].remark, Label::Faint);
            value->setContentsMargins(0, 5, 0, 0);
            value->setFont(theme::font(1, i == 0));
            remark->setFont(theme::font(0.92));
            if (isProse)
                remark->elide();
            if (side == 0)
                m_grid->addWidget(new Label(cells[i].heading, Label::Faint), 0, column);
            m_grid->addWidget(value, row, column);
            m_grid->addWidget(remark, row + 1, column);
            m_grid->setColumnStretch(column, isProse ? 2 : 1);
        }
    }
}
