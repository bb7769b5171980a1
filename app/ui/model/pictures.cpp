#include "ui/model/pictures.h"

#include "ui/model/text.h"

QString Picture::text(Cell cell, int digits) const
{
    constexpr int differenceDigits = 3;
    if (!other)
        return text::scalar(matrix.at(cell), matrix.dtype(), digits);
    return text::number(ga_surface_get(surface(), cell.row, cell.col),
                        digits == 0 ? differenceDigits : std::min(digits, differenceDigits));
}

qint64 RunCells::bytes() const
{
    return pictures[0].matrix.bytes() + pictures[1].matrix.bytes() + reference.bytes() +
           allowed.bytes();
}

ga_status developCells(const Call &call, const ga_comparison &comparison, RunCells &cells)
{
    const Matrix first(comparison.runs[0]->result);
    const Matrix second(comparison.runs[1]->result);
    std::array<Picture, 3> &pictures = cells.pictures;
    pictures[0].matrix = first;
    pictures[1].matrix = second;
    pictures[2].matrix = first;
    pictures[2].other = second;
    cells.reference = Matrix(comparison.reference);
    cells.allowed = Matrix(comparison.allowed);
    for (Picture &picture : pictures) {
        if (ga_summarize(picture.surface(), call.observer, &picture.summary, call.error) != GA_OK)
            return call.error->status;
    }
    // One scale for both results, so that the same colour means the same value.
    const ga_summary common = ga_summary_merge(pictures[0].summary, pictures[1].summary);
    for (Picture &picture : pictures) {
        ga_heat_map *map = nullptr;
        const ga_summary scale = picture.other ? picture.summary : common;
        if (ga_heat_map_create(picture.surface(), scale, call.observer, &map, call.error) != GA_OK)
            return call.error->status;
        picture.heatMap.reset(map, ga_heat_map_free);
    }
    return GA_OK;
}
