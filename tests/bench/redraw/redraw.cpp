// bench-redraw [ROWS [COLUMNS]]
// Pans and zooms the Compare tab of a 1920×1080 window over generated float32 results, 16384×16384
// unless told otherwise, and prints the time from each input event until its frame is painted.
// It needs 21 bytes per cell. Without a display, set QT_QPA_PLATFORM=offscreen.
#include "ui/common/text.h"
#include "ui/shell/launch.h"
#include "ui/shell/main_window.h"

#include <QAbstractButton>
#include <QApplication>
#include <QElapsedTimer>
#include <QMouseEvent>
#include <QWindow>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>

namespace
{

constexpr double targetMs = 16;

template <typename Number>
Number *allocate(Matrix &matrix, ga_shape shape)
{
    ga_error error{};
    ga_matrix **made = matrix.receive();
    void *cells = nullptr;
    if (ga_matrix_create(shape.rows, shape.cols, shape.dtype, nullptr, made, &error) != GA_OK ||
        ga_matrix_edit(made, &cells, &error) != GA_OK)
        qFatal("%s", error.message);
    return static_cast<Number *>(cells);
}

double elapsedMs(const QElapsedTimer &timer)
{
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

// Noise, in which every cell has a colour and digits of its own. One matrix stands in for both the
// reference and the allowance, which takes no part in drawing.
Run makeRun(qint64 rows, qint64 cols)
{
    Run run;
    run.request.expression = "generated";
    run.shape = ga_shape{rows, cols, GA_FLOAT32};
    std::array<Matrix, 3> matrices;
    auto *first = allocate<float>(matrices[0], run.shape);
    auto *second = allocate<float>(matrices[1], run.shape);
    auto *exact = allocate<double>(matrices[2], {rows, cols, GA_FLOAT64});
    std::minstd_rand random; // NOLINT(cert-msc*): every run draws the same picture
    for (qint64 i = 0; i < rows * cols; i++) {
        const auto draw = random();
        exact[i] = static_cast<double>(draw) * 1e-8;
        first[i] = static_cast<float>(exact[i]);
        second[i] = static_cast<float>(exact[i] + static_cast<double>(draw % 64) * 1e-7);
    }

    ga_comparison comparison{};
    qstrncpy(comparison.headline, "Generated results, for timing the pictures.",
             sizeof comparison.headline);
    comparison.verdict = comparison.verdicts[0] = comparison.verdicts[1] = GA_ROUNDING;
    std::array<ga_run_record, 2> records{};
    for (int side = 0; side < 2; side++) {
        qstrncpy(records[side].label, side == 0 ? "First" : "Second", sizeof records[side].label);
        records[side].result = const_cast<ga_matrix *>(matrices[side].get());
        comparison.runs[side] = &records[side];
    }
    comparison.reference = comparison.allowed = const_cast<ga_matrix *>(matrices[2].get());
    run.comparison = copyOf(comparison, false);

    QElapsedTimer timer;
    timer.start();
    ga_error error{};
    if (prepareCells({nullptr, nullptr, &error}, copyOf(comparison, true), run.cells.emplace()) !=
        GA_OK)
        qFatal("%s", error.message);
    std::printf("Preparing the pictures, histogram and worst cells: %s\n",
                qUtf8Printable(text::ms(elapsedMs(timer))));
    return run;
}

template <typename Widget>
Widget &find(const QWidget &window, const QString &name)
{
    for (Widget *widget : window.findChildren<Widget *>()) {
        if (widget->accessibleName() == name)
            return *widget;
    }
    qFatal("The window has no widget called %s.", qUtf8Printable(name));
}

// In milliseconds. On a busy machine, only the processor's time says much.
struct Frames {
    std::vector<double> wall, processor;
};

// Sends a view the events of a mouse, and times the frames that follow.
class Mouse : public QObject
{
public:
    explicit Mouse(QWidget &view) : m_view(view) { view.installEventFilter(this); }

    void wheel(int eighthsOfADegree)
    {
        send(QWheelEvent(m_at, m_at, {}, {0, eighthsOfADegree}, {}, {}, Qt::NoScrollPhase, false),
             zooms);
    }

    // There and back again.
    void drag()
    {
        QMouseEvent press(QEvent::MouseButtonPress, m_at, m_at, Qt::LeftButton, Qt::LeftButton, {});
        QApplication::sendEvent(&m_view, &press);
        for (const int step : {1, 2, 3, 2, 1, 0}) {
            const QPointF to = m_at + step * QPointF(23, 17);
            send(QMouseEvent(QEvent::MouseMove, to, to, Qt::NoButton, Qt::LeftButton, {}), pans);
        }
    }

    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        m_isPainted |= event->type() == QEvent::Paint;
        return false;
    }

    Frames zooms, pans;

private:
    void send(QEvent &&event, Frames &frames)
    {
        const std::clock_t start = std::clock();
        QElapsedTimer timer;
        timer.start();
        m_isPainted = false;
        QApplication::sendEvent(&m_view, &event);
        while (!m_isPainted)
            QApplication::processEvents();
        frames.wall.push_back(elapsedMs(timer));
        frames.processor.push_back(1e3 * static_cast<double>(std::clock() - start) /
                                   CLOCKS_PER_SEC);
    }

    QWidget &m_view;
    QPointF m_at{140, 210};
    bool m_isPainted = false;
};

void report(const QString &what, Frames frames)
{
    for (std::vector<double> *times : {&frames.wall, &frames.processor})
        std::sort(times->begin(), times->end());
    const std::vector<double> &wall = frames.wall;
    const size_t middle = wall.size() / 2;
    const auto late = wall.end() - std::upper_bound(wall.begin(), wall.end(), targetMs);
    std::printf("%-12s median %5.1f ms, worst %5.1f ms, %3td of %3zu frames over %g ms; "
                "processor time: median %4.1f ms, worst %4.1f ms\n",
                qUtf8Printable(what), wall[middle], wall.back(), late, wall.size(), targetMs,
                frames.processor[middle], frames.processor.back());
}

// From the whole matrix down to its digits and back, dragging at each step on the way down.
void measure(MainWindow &window, const QString &arrangement, qint64 longerSide)
{
    constexpr int halfNotch = 60;
    const int steps = qRound(std::log(std::max(2.0, static_cast<double>(longerSide) / 3)) /
                             std::log(std::sqrt(1.4)));
    find<QAbstractButton>(window, arrangement).click();
    QApplication::processEvents();
    Mouse mouse(find<QWidget>(window, "First as a picture"));
    for (int step = 0; step < steps; step++) {
        mouse.wheel(halfNotch);
        mouse.drag();
    }
    for (int step = 0; step < steps; step++)
        mouse.wheel(-halfNotch);
    report(arrangement + ", zoom", mouse.zooms);
    report(arrangement + ", pan", mouse.pans);
}

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    setUpApplication();
    const QStringList arguments = QApplication::arguments();
    const qint64 rows = arguments.value(1, "16384").toLongLong();
    const qint64 cols = arguments.value(2, QString::number(rows)).toLongLong();
    if (rows < 1 || cols < 1 || arguments.size() > 3) {
        qCritical("Usage: bench-redraw [ROWS [COLUMNS]]");
        return 2;
    }

    Workbench bench;
    MainWindow window(bench);
    window.resize(1920, 1080);
    window.show();
    bench.history().add(makeRun(rows, cols));
    bench.runSelection().setCurrentIndex(bench.history().index(0), QItemSelectionModel::Select);
    while (!bench.engine().isIdle() || !window.windowHandle()->isExposed())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);

    std::printf("%s float32 in a %s window (%s, Qt %s)\n", qUtf8Printable(text::size(rows, cols)),
                qUtf8Printable(text::size(window.width(), window.height())),
                qUtf8Printable(QApplication::platformName()), qVersion());
    for (const char *arrangement : {"Both", "Split"})
        measure(window, arrangement, std::max(rows, cols));
    return 0;
}
