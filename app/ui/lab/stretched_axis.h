#pragma once

#include <QtGlobal>

#include <vector>

// One direction of a picture that can be zoomed and panned. Its places fall into spans, and a span
// that would be too thin to notice is drawn wider.
class StretchedAxis
{
public:
    // `edges` are those of the spans, in any order, with both ends. A first span that `leads` gets
    // more room than the others.
    void reset(std::vector<qint64> edges, bool leads);
    void setPane(double pixels) { m_pane = pixels; }
    double pane() const { return m_pane; }

    double scale() const { return m_scale; } // pixels for a place that is not stretched
    void setScale(double scale) { m_scale = scale; }
    double fittingScale() const;
    bool isStretched() const;

    double pixelOf(double place) const;
    double placeAt(double pixel) const;
    void pin(double place, double pixel); // as nearly as the ends allow

private:
    double spanScale(size_t span, double scale) const;
    double distanceTo(double place, double scale) const;
    double length(double scale) const;

    std::vector<qint64> m_edges{0, 1};
    bool m_leads = false;
    double m_pane = 1;
    double m_scale = 1;
    double m_start = 0; // the pixel of place 0
};
