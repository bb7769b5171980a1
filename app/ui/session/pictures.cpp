#include "ui/session/pictures.h"

#include "ui/common/text.h"

#include <algorithm>
#include <optional>

namespace
{

constexpr size_t worstCellCount = 100;

bool showTheSame(const Picture &a, const Picture &b)
{
    return a.subject == b.subject && a.part == b.part && a.measure == b.measure &&
           a.isLog == b.isLog && a.matrix.get() == b.matrix.get() && a.other.get() == b.other.get();
}

bool isFinished(const Picture &picture)
{
    return picture.heatMap || !picture.matrix;
}

using Scales = std::array<ga_summary, 3>;

// One scale for both results, so that the same colour means the same value.
Scales scalesOf(const std::array<Picture, 3> &pictures)
{
    const ga_summary common = ga_summary_merge(pictures[0].summary, pictures[1].summary);
    return {common, common, pictures[2].summary};
}

ga_status completePictures(const Call &call, std::array<Picture, 3> &pictures,
                           const std::optional<Scales> &given = {})
{
    for (Picture &picture : pictures) {
        if (!isFinished(picture) &&
            ga_summarize(picture.surface(), call.observer, &picture.summary, call.error) != GA_OK)
            return call.error->status;
    }
    const Scales scales = given.value_or(scalesOf(pictures));
    for (size_t i = 0; i < pictures.size(); i++) {
        Picture &picture = pictures[i];
        if (!isFinished(picture) &&
            ga_heat_map_create(picture.surface(), scales[i], call.observer,
                               into(picture.heatMap, ga_heat_map_free), call.error) != GA_OK)
            return call.error->status;
    }
    return GA_OK;
}

} // namespace

std::shared_ptr<ga_comparison> copyOf(const ga_comparison &comparison, bool withMatrices)
{
    std::shared_ptr<ga_comparison> copy;
    if (ga_comparison_copy(&comparison, withMatrices, into(copy, ga_comparison_free), nullptr) !=
        GA_OK)
        throw std::bad_alloc();
    return copy;
}

ga_surface Picture::surface() const
{
    return {matrix.get(), other.get(), allowed.get(), part, measure, isLog};
}

QString Picture::text(Cell cell, int digits) const
{
    constexpr int distanceDigits = 3;
    if (!isChecked(cell))
        return "not checked";
    if (other)
        return text::number(at(cell),
                            digits == 0 ? distanceDigits : std::min(digits, distanceDigits));
    return text::scalar({at(cell), 0}, ga_dtype_info_of(matrix.dtype())->real, digits);
}

QString Picture::scaleLabel(double fraction) const
{
    if (isPhoto) {
        const auto [black, white] = ga_brightness_of(matrix.get(), summary);
        return text::number(black + fraction * (white - black), white - black >= 1000 ? 5 : 4);
    }
    std::array<char, GA_TEXT_SIZE> label{};
    return ga_heat_map_label(heatMap.get(), fraction, label.data());
}

QRgb Picture::scaleColour(double fraction) const
{
    const int grey = qRound(255 * fraction);
    return isPhoto ? qRgb(grey, grey, grey) : ga_heat_map_colour(heatMap.get(), fraction);
}

qint64 RunCells::bytes() const
{
    qint64 sum = 0;
    for (const Matrix *matrix : {&result(0), &result(1), &reference, &allowed})
        sum += *matrix ? matrix->bytes() : 0;
    for (size_t side = 0; comparison && side < 2; side++) {
        const ga_run_record &record = *comparison->runs[side];
        for (size_t i = 0; i < record.variable_count; i++) {
            const Matrix variable(record.variables[i].matrix);
            sum += variable && variable.get() != record.result ? variable.bytes() : 0;
        }
    }
    for (const Picture &picture : pictures)
        sum += picture.heatMap ? picture.matrix.rows() * picture.matrix.cols() * 4 / 3 : 0;
    return sum;
}

Picture RunCells::picture(ga_subject subject, const Look &look) const
{
    const ga_surface surface = ga_comparison_surface(comparison.get(), subject, look.measure);
    Picture picture;
    picture.subject = subject;
    picture.measure = surface.measure;
    const bool isError = subject == GA_FIRST_ERROR || subject == GA_SECOND_ERROR;
    if (!reference && (isError || surface.measure == GA_MEASURE_SHARE))
        return picture;
    picture.matrix = Matrix(surface.matrix);
    picture.other = Matrix(surface.other);
    picture.allowed = Matrix(surface.allowed);
    if (!picture.other && ga_dtype_is_complex(picture.matrix.dtype()))
        picture.part = look.part;
    picture.isLog = look.isLog && picture.part != GA_PART_PHASE;
    return picture;
}

void RunCells::adopt(const Look &look)
{
    if (look.measure != pictures[2].measure)
        histogram.reset();
    const std::array subjects{GA_FIRST_RESULT, GA_SECOND_RESULT, look.distance};
    for (size_t i = 0; i < pictures.size(); i++) {
        if (Picture wanted = picture(subjects[i], look); !showTheSame(wanted, pictures[i]))
            pictures[i] = std::move(wanted);
    }
}

bool RunCells::isComplete() const
{
    return (histogram || !reference) && std::all_of(pictures.begin(), pictures.end(), isFinished);
}

void RunCells::keepDrawn(const RunCells &earlier)
{
    if (earlier.result(0).get() != result(0).get() || earlier.result(1).get() != result(1).get())
        return;
    if (earlier.pictures[2].heatMap && earlier.pictures[2].measure != pictures[2].measure)
        histogram.reset();
    for (size_t i = 0; i < pictures.size(); i++) {
        if (earlier.pictures[i].heatMap)
            pictures[i] = earlier.pictures[i];
    }
}

std::array<Picture, 2> photosOf(const RunCells &cells)
{
    std::array<Picture, 2> photos;
    for (size_t side = 0; side < 2 && cells.pictures[0].heatMap && cells.pictures[1].heatMap;
         side++) {
        photos[side] = cells.pictures[side];
        photos[side].heatMap.reset();
        photos[side].isPhoto = true;
        photos[side].summary = scalesOf(cells.pictures)[side];
    }
    return photos;
}

ga_status completeCells(const Call &call, RunCells &cells)
{
    if (const ga_status status = completePictures(call, cells.pictures); status != GA_OK)
        return status;
    if (cells.histogram || !cells.reference)
        return GA_OK;
    return ga_histogram_create(cells.comparison.get(), cells.pictures[2].measure, call.observer,
                               into(cells.histogram, ga_histogram_free), call.error);
}

ga_status cutPage(const Call &call, qint64 page, Picture &picture)
{
    picture.heatMap.reset();
    picture.summary = {};
    for (Matrix *matrix : {&picture.matrix, &picture.other, &picture.allowed}) {
        if (const Matrix whole = *matrix;
            whole && ga_matrix_page(whole.get(), page, matrix->receive(), call.error) != GA_OK)
            return call.error->status;
    }
    return GA_OK;
}

ga_status cutPages(const Call &call, qint64 page, std::array<Picture, 3> &pictures)
{
    const Scales scales = scalesOf(pictures);
    for (Picture &picture : pictures) {
        if (cutPage(call, page, picture) != GA_OK)
            return call.error->status;
    }
    return completePictures(call, pictures, scales);
}

ga_status prepareCells(const Call &call, const Comparison &comparison, RunCells &cells)
{
    if (cells.comparison && cells.result(0).get() != comparison->runs[0]->result)
        cells = {};
    cells.comparison = comparison;
    cells.pictures[0].matrix = Matrix(comparison->runs[0]->result);
    cells.pictures[1].matrix = Matrix(comparison->runs[1]->result);
    cells.reference = Matrix(comparison->reference);
    cells.allowed = Matrix(comparison->allowed);
    if (cells.result(0).isEmpty())
        return GA_OK;
    cells.adopt({});
    if (!cells.reference)
        return completeCells(call, cells);

    std::array<int64_t, worstCellCount> worst{};
    size_t count = 0;
    if (ga_worst_cells(comparison.get(), call.observer, worst.size(), worst.data(), &count,
                       call.error) != GA_OK)
        return call.error->status;
    const qint64 cols = cells.reference.cols();
    for (size_t i = 0; i < count; i++)
        cells.worst.push_back({worst[i] / cols, worst[i] % cols});
    return completeCells(call, cells);
}
