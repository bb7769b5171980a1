#include "ui/lab/stretched_axis.h"

#include <algorithm>

constexpr double thinnestSpan = 11;
constexpr double thinnestLead = 55;

void StretchedAxis::reset(std::vector<qint64> edges, bool leads)
{
    m_leads = leads;
    std::sort(edges.begin(), edges.end());
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    m_edges = std::move(edges);
}

double StretchedAxis::spanScale(size_t span, double scale) const
{
    const double pixels = span == 0 && m_leads ? thinnestLead : thinnestSpan;
    const auto places = static_cast<double>(m_edges[span + 1] - m_edges[span]);
    return std::max(scale, std::min(pixels / places, thinnestSpan));
}

double StretchedAxis::distanceTo(double place, double scale) const
{
    double distance = 0;
    for (size_t span = 0; span + 1 < m_edges.size(); span++) {
        const auto first = static_cast<double>(m_edges[span]);
        const auto end = static_cast<double>(m_edges[span + 1]);
        distance += (std::clamp(place, first, end) - first) * spanScale(span, scale);
    }
    return distance;
}

double StretchedAxis::length(double scale) const
{
    return distanceTo(static_cast<double>(m_edges.back()), scale);
}

// The length grows with the scale, so halving an interval finds it.
double StretchedAxis::fittingScale() const
{
    double high = m_pane / static_cast<double>(m_edges.back());
    double low = high / 1024;
    for (int step = 0; step < 32; step++) {
        const double middle = (low + high) / 2;
        (length(middle) > m_pane ? high : low) = middle;
    }
    return low;
}

bool StretchedAxis::isStretched() const
{
    for (size_t span = 0; span + 1 < m_edges.size(); span++) {
        if (spanScale(span, m_scale) > 1.5 * m_scale)
            return true;
    }
    return false;
}

double StretchedAxis::pixelOf(double place) const
{
    return m_start + distanceTo(place, m_scale);
}

double StretchedAxis::placeAt(double pixel) const
{
    size_t span = 0;
    while (span + 2 < m_edges.size() && pixel >= pixelOf(static_cast<double>(m_edges[span + 1])))
        span++;
    const auto first = static_cast<double>(m_edges[span]);
    return first + (pixel - pixelOf(first)) / spanScale(span, m_scale);
}

void StretchedAxis::pin(double place, double pixel)
{
    m_start = std::clamp(pixel - distanceTo(place, m_scale),
                         std::min(m_pane - length(m_scale), 0.0), 0.0);
}
