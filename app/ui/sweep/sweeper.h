#pragma once

#include "gpuarith.h"
#include "ui/session/workbench.h"

#include <optional>

struct SweepRequest {
    RunRequest run; // of which the devices and the check are not used
    QStringList devices;
    std::vector<ga_dtype> dtypes; // none: that of the matrices in the workspace
    qint64 from = 0, to = 0;      // 0: the library's choice
    int steps = 1;
    double limitMs = 0;
};

// A copy of what a sweep has so far, which the engine's thread goes on changing.
struct SweepState {
    struct Point {
        qint64 n;
        ga_point_state state;
        ga_time time;
        QString variant;
        qint64 tiles;
    };
    struct Curve {
        QString label, seriesLabel;
        int series;
        bool isGpu, isKernel;
        bool isSecondary; // the kernel of a series whose total has a curve too
        ga_break_even breakEven;
        std::vector<Point> points; // one for each size
    };

    explicit SweepState(const ga_sweep &sweep);

    QString expression, command, subject, headline, detail, remarks;
    std::vector<qint64> sizes;
    std::vector<Curve> curves;
    bool isStopped;
};

// Runs sweeps on the engine, and keeps the last one that measured something.
class Sweeper : public QObject
{
    Q_OBJECT

public:
    explicit Sweeper(Workbench &bench);

    const SweepState *state() const { return m_state ? &*m_state : nullptr; }
    bool isRunning() const { return m_isRunning; }
    bool hasFigures() const { return m_kept && !m_isRunning; }

    void start(const SweepRequest &request);
    void saveFigures(const QString &path);

signals:
    void changed();
    void finished(); // whatever the outcome

private:
    using Kept = std::shared_ptr<const ga_sweep>;

    void finish();

    Workbench &m_bench;
    Kept m_kept;
    std::optional<SweepState> m_state;
    bool m_isRunning = false;
};
