// The kernel lab's passive views, fed with made-up programs and trials.
#include "driver.h"
#include "suites.h"
#include "ui/lab/launch_canvas.h"
#include "ui/lab/launch_view.h"
#include "ui/lab/naive_dialog.h"
#include "ui/lab/resource_panel.h"
#include "ui/lab/rows.h"
#include "ui/lab/tune_view.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QSignalSpy>
#include <QSpinBox>

#include <deque>

namespace
{

constexpr QSize pane(520, 380);

ga_launch_shape plane(int64_t rows, int64_t cols, QSize grid, QSize block = {32, 8})
{
    return {rows,  cols, {grid.width(), grid.height()}, {block.width(), block.height()},
            false, false};
}

ga_launch_shape line(int64_t rows, int64_t cols, int32_t grid, int32_t block = 256)
{
    return {rows, cols, {grid, 1}, {block, 1}, true, false};
}

QString label(const QWidget &view, const QString &name)
{
    const auto *found = view.findChild<QLabel *>(name);
    return found && found->isVisible() ? found->text() : "<hidden>";
}

QString readout(const QWidget &view)
{
    return QStringList{label(view, "place"), label(view, "blockIdx"), label(view, "threadIdx"),
                       label(view, "Index")}
        .join(" | ");
}

template <typename Widget>
Widget *named(const QWidget &view, const QString &name)
{
    for (Widget *widget : view.findChildren<Widget *>()) {
        if (widget->accessibleName() == name)
            return widget;
    }
    qFatal("There is no widget called %s.", qPrintable(name));
}

void open(QWidget &view)
{
    view.resize(pane);
    view.show();
    QCoreApplication::processEvents();
}

void pointAt(QWidget *widget, QPointF pixel)
{
    QMouseEvent move(QEvent::MouseMove, pixel, pixel, Qt::NoButton, {}, {});
    QApplication::sendEvent(widget, &move);
}

// Covered places are blue, and the others amber or red.
int warmPixels(QWidget *canvas)
{
    const QImage image = canvas->grab().toImage();
    int count = 0;
    for (int y = 0; y < image.height(); y++) {
        for (int x = 0; x < image.width(); x++)
            count += qRed(image.pixel(x, y)) > qBlue(image.pixel(x, y)) + 10;
    }
    return count;
}

struct MadeTrials : ga_trials {
    MadeTrials() : ga_trials{} {}

    ga_trial &add(const QString &title, ga_launch_shape shape, double slowdown)
    {
        ga_trial &trial = owned.emplace_back();
        qstrncpy(trial.title, qUtf8Printable(title), sizeof trial.title);
        trial.shape = shape;
        trial.verdict = slowdown > 0 ? GA_ROUNDING : GA_WRONG;
        qstrcpy(trial.sentence, slowdown > 0 ? "" : "12 cells were never written.");
        trial.slowdown = slowdown;
        trial.kernel.median = 0.01 * slowdown;
        trial.occupancy = 0.5;
        list.push_back(&trial);
        trials = list.data();
        count = list.size();
        return trial;
    }

    std::deque<ga_trial> owned;
    std::vector<ga_trial *> list;
};

// 32×8 is the best, 4×4 takes 8 times as long, and 16×1 is wrong.
std::shared_ptr<MadeTrials> blockTrials(int tallest)
{
    auto made = std::make_shared<MadeTrials>();
    for (int y = 1; y <= tallest; y *= 2) {
        for (int x = std::max(16 / y, 1); x * y <= 1024; x *= 2) {
            const double slowdown = x == 16 && y == 1 ? 0 : x * y == 16 ? 8 : 1.5;
            ga_trial &trial =
                made->add(QString("%1×%2").arg(x).arg(y), plane(64, 64, {1, 1}, {x, y}), slowdown);
            if (x == 32 && y == std::min(tallest, 8)) {
                trial.slowdown = 1;
                made->notable = &trial;
            }
        }
    }
    made->verdict = GA_ROUNDING;
    qstrcpy(made->headline, "A block of 32×8 is the fastest: 15 µs.");
    return made;
}

// The second is the best, the third is wrong, and the fourth was skipped.
std::shared_ptr<MadeTrials> tuningTrials(const QStringList &titles)
{
    auto made = std::make_shared<MadeTrials>();
    made->add(titles[0], {}, 4).rank = 2;
    made->add(titles[1], {}, 1).rank = 1;
    made->add(titles[2], {}, 0);
    ga_trial &skipped = made->add(titles[3], {}, 0);
    skipped.is_skipped = true;
    skipped.verdict = GA_UNDECIDED;
    qstrcpy(skipped.sentence, "It uses too much shared memory.");
    made->notable = made->list[1];
    return made;
}

QString textOf(const RowList::Row &row)
{
    return QStringList{row.title, row.figure, row.detail}.join('|');
}

} // namespace

class LabViewTests : public QObject
{
    Q_OBJECT

private slots:
    void pointingTellsTheThread()
    {
        LaunchView view;
        view.setLaunch(plane(20, 40, {2, 3}), "add");
        open(view);
        auto *canvas = view.findChild<LaunchCanvas *>();
        pointAt(canvas, canvas->picture().rectOf({9, 35, 1, 1}).center());
        QCOMPARE(readout(view), "Cell (10, 36) | x 1, y 1 | x 3, y 1 | 395");
        QCOMPARE(label(view, "Warp"), "1, lane 3");
        pointAt(canvas, canvas->picture().rectOf({23, 63, 1, 1}).center());
        QCOMPARE(readout(view), "Idle thread | x 1, y 2 | x 31, y 7 | 983");
        QVERIFY(label(view, "coverage").startsWith("736 of 1536 threads"));
        QVERIFY(view.findChild<QWidget *>("Idle threads")->isVisible());
        QVERIFY(!view.findChild<QWidget *>("Uncovered cells")->isVisible());
        QCOMPARE(view.size(), pane);
    }

    void theKeyboardReachesTheEdge()
    {
        LaunchView view;
        open(view);
        view.setLaunch(line(1000, 1, 3), "add");
        auto *canvas = view.findChild<LaunchCanvas *>();
        QTest::keyClick(canvas, Qt::Key_Left);
        QCOMPARE(readout(view), "Cell (1, 1) | x 0 | x 0 | 0");
        QTest::keyClick(canvas, Qt::Key_End);
        QCOMPARE(readout(view), "Cell (768, 1) | x 2 | x 255 | 767");
        QTest::keyClick(canvas, Qt::Key_Down);
        QCOMPARE(readout(view), "Cell (800, 1) | none | none | 799");

        view.setLaunch(plane(46341, 46341, {1449, 5793}), "add");
        QTest::keyClick(canvas, Qt::Key_E);
        QCOMPARE(readout(view), "Cell (46341, 46341) | x 1448, y 5792 | x 4, y 4 | 2,147,488,280");
        QVERIFY(canvas->picture().window().cols < 20);
        view.setLaunch(plane(46341, 46341, {1449, 5793}), "renamed");
        QVERIFY(canvas->picture().window().cols < 20);
        QTest::keyClick(canvas, Qt::Key_0);
        QCOMPARE(canvas->picture().window().cols, 1449 * 32);
    }

    void zoomingKeepsThePlaceAndDraggingMovesIt()
    {
        LaunchView view;
        open(view);
        view.setLaunch(plane(1000, 1000, {32, 125}), "add");
        auto *canvas = view.findChild<LaunchCanvas *>();
        const QPoint pixel(100, 100);
        const auto zoom = [&](int notches) {
            QWheelEvent wheel(pixel, pixel, {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase,
                              false);
            QApplication::sendEvent(canvas, &wheel);
        };
        zoom(4);
        const QString before = readout(view);
        zoom(8);
        QCOMPARE(readout(view), before);
        const double left = canvas->picture().across.placeAt(0);
        QTest::mousePress(canvas, Qt::LeftButton, {}, pixel);
        QMouseEvent drag(QEvent::MouseMove, QPointF(40, 100), QPointF(40, 100), Qt::NoButton,
                         Qt::LeftButton, {});
        QApplication::sendEvent(canvas, &drag);
        QTest::mouseRelease(canvas, Qt::LeftButton);
        QCOMPARE(qRound(canvas->picture().across.pixelOf(left)), -60);
    }

    void oneStrayThreadOrCellShowsAtAnySize()
    {
        LaunchView view;
        open(view);
        auto *canvas = view.findChild<LaunchCanvas *>();
        for (const ga_launch_shape &shape :
             {plane(3, 3, {1, 1}), plane(1000, 1000, {63, 125}, {16, 8}),
              plane(46341, 46336, {1448, 5792}), plane(100000001, 1, {1, 50000}, {1, 1000}),
              line(99999999, 1, 390625), line(1, 100000001, 390625), line(46341, 46341, 8388627),
              line(3, 3, INT32_MAX, 1024)}) {
            view.setLaunch(shape, "add");
            QVERIFY2(warmPixels(canvas) >= 50, qPrintable(label(view, "launch summary")));
        }
        view.setLaunch(line(100000000, 1, 390625), "add");
        QCOMPARE(warmPixels(canvas), 0);
        view.setLaunch(line(4, 4, 0), "add");
        QVERIFY(!canvas->isVisible());
        view.clear("It does not compile.");
        QCOMPARE(label(view, "no launch"), "It does not compile.");
    }

    void naiveLaunchesNeedNoGpu()
    {
        Driver ui;
        QVERIFY(ui.run("rand(70, 20)' + 1"));
        QVERIFY(!ui.window.commands().runLaunch->isEnabled());
        ui.window.commands().naiveLaunch->trigger();
        auto *dialog = ui.window.findChild<QDialog *>();
        QVERIFY(dialog);
        QCOMPARE(label(*dialog, "launch summary"), "1×9 blocks of 32×8 threads over 70×20 cells");
        named<QComboBox>(*dialog, "Step")->setCurrentIndex(1);
        named<QSpinBox>(*dialog, "Block height")->setValue(64);
        QVERIFY(label(*dialog, "no launch").contains("2048 threads"));
        named<QSpinBox>(*dialog, "Block width")->setValue(4);
        QCOMPARE(label(*dialog, "launch summary"), "18×1 blocks of 4×64 threads over 20×70 cells");
        delete dialog;

        Run run = *ui.bench.currentRun();
        ga_run_record &side = *forge(run).runs[1];
        qstrcpy(side.variant, "naive");
        side.grid[0] = side.block[0] = side.block[1] = 10;
        side.tiles = 3;
        NaiveDialog past(run, &ui.window);
        past.show();
        QCOMPARE(label(past, "launch summary"), "2×7 blocks of 10×10 threads over 70×20 cells");
        QVERIFY(label(past, "naive remark").contains("3 tiles"));
    }

    void resourcesNameTheLimit()
    {
        ga_function function{};
        function.registers = 80;
        function.shared_bytes = 4096;
        function.local_bytes = 64;
        ga_program program{};
        program.chosen = &function;
        program.ptx = "// preamble\n.visible .entry add(\n)\n{\n\tret;\n}\n";
        ga_kernel_plan plan{};
        plan.shared_bytes = 1024;
        plan.occupancy = {3, 24, 64, {8, 32, 3, 38}, GA_RESOURCE_REGISTERS, "Registers limit it."};
        ResourcePanel panel;
        panel.setProgram(&program, &plan);
        open(panel);
        QCOMPARE(label(panel, "Registers"), "80");
        QCOMPARE(label(panel, "Shared memory"), "5 KiB");
        QCOMPARE(label(panel, "kinds of shared memory"), "4 KiB static, 1 KiB dynamic");
        QCOMPARE(label(panel, "Spills"), "none");
        QCOMPARE(label(panel, "room by registers"), "full at 3 blocks");
        QCOMPARE(label(panel, "room by warps"), "room for 8 blocks");
        QVERIFY(panel.heightForWidth(pane.width()) <= pane.height());
        auto *ptx = named<QPlainTextEdit>(panel, "PTX");
        QTest::keyClicks(ptx, "typed");
        named<QAbstractButton>(panel, "Copy the PTX")->click();
        QCOMPARE(QGuiApplication::clipboard()->text(), program.ptx);
        QCOMPARE(ptx->toPlainText(), program.ptx);

        panel.setProgram(&program, nullptr);
        QCOMPARE(label(panel, "room by warps"), "<hidden>");
        QCOMPARE(label(panel, "Shared memory"), "4 KiB");
        panel.setProgram(nullptr, &plan);
        QVERIFY(!ptx->isVisible());
    }

    void blocksAreColouredAndChosen()
    {
        TuneView view;
        const std::shared_ptr<MadeTrials> trials = blockTrials(1024);
        view.showBlocks(trials);
        open(view);
        QVERIFY(view.heightForWidth(pane.width()) <= pane.height());
        QVERIFY(label(view, "trial").startsWith("32×8 · 15"));
        auto *map = view.findChild<TrialMap *>();
        const QImage image = map->grab().toImage();
        const auto colourOf = [&](const ga_trial &trial) {
            const QRect cell = map->rectOf(trial).toRect();
            return image.pixel(cell.left() + 3, cell.center().y());
        };
        const ga_trial &slowest = trials->owned[7];
        QCOMPARE(QString(slowest.title), "8×2");
        QCOMPARE(colourOf(slowest), 0xff440154U); // the ends of viridis
        QCOMPARE(ga_slowdown_colour(1, 8), 0xfffde725U);

        QSignalSpy chosen(&view, &TuneView::chosen);
        pointAt(map, map->rectOf(trials->owned[0]).center());
        QCOMPARE(label(view, "trial"), "16×1: 12 cells were never written.");
        QTest::mouseClick(map, Qt::LeftButton, {}, map->rectOf(slowest).center().toPoint());
        QTest::keyClick(map, Qt::Key_Left); // there is no 4×2
        QTest::keyClick(map, Qt::Key_Down);
        QTest::keyClick(map, Qt::Key_Return);
        QTest::mouseClick(map, Qt::LeftButton, {}, {1, 1});
        QCOMPARE(chosen.size(), 2);
        QCOMPARE(chosen[0][0].toStringList(), QStringList{"block=8x2"});
        QCOMPARE(chosen[1][0].toStringList(), QStringList{"block=8x4"});

        view.showBlocks(blockTrials(1));
        QVERIFY(label(view, "trial").startsWith("32×1 · "));
        view.showBlocks(std::make_shared<MadeTrials>());
        QTest::keyClick(map, Qt::Key_Return);
        QVERIFY(!view.grab().isNull());
        QCOMPARE(chosen.size(), 2);
        view.clear();
        QVERIFY(!map->isVisible());
    }

    void twoTunedNamesMakeAMap()
    {
        TuneView view;
        const auto trials =
            tuningTrials({"TILE=16 ROWS=2", "TILE=16 ROWS=4", "TILE=8 ROWS=2", "TILE=8 ROWS=4"});
        view.showTuning(trials);
        open(view);
        auto *map = view.findChild<TrialMap *>();
        QVERIFY(label(view, "trial").startsWith("TILE=16 ROWS=4 · 10"));
        QVERIFY(map->rectOf(trials->owned[2]).top() < map->rectOf(trials->owned[0]).top());
        pointAt(map, map->rectOf(trials->owned[3]).center());
        QCOMPARE(label(view, "trial"), "TILE=8 ROWS=4: It uses too much shared memory.");
        QSignalSpy chosen(&view, &TuneView::chosen);
        QTest::mouseClick(map, Qt::LeftButton, {},
                          map->rectOf(trials->owned[0]).center().toPoint());
        Kernel kernel;
        kernel.defines = QStringList{"TILE=64", "DEBUG"};
        kernel.adopt(chosen[0][0].toStringList());
        QCOMPARE(kernel.defines.join(' '), "DEBUG TILE=16 ROWS=2");
    }

    void otherTuningsAreRankedAsBars()
    {
        TuneView view;
        view.showTuning(tuningTrials({"TILE=8", "TILE=16", "TILE=32", "TILE=64"}));
        open(view);
        auto *list = named<RowList>(view, "Ranking");
        const Rows &rows = list->rows();
        QVERIFY(list->isVisible() && rows[0].figure.startsWith("best · 10"));
        QCOMPARE(rows[0].share, 0.25);
        QCOMPARE(rows[1].share, 1.0);
        QCOMPARE(textOf(rows[2]), "TILE=32|wrong|12 cells were never written.");
        QCOMPARE(textOf(rows[3]), "TILE=64|skipped|It uses too much shared memory.");
        QSignalSpy chosen(&view, &TuneView::chosen);
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualItemRect(list->item(0)).center());
        QTest::keyClick(list, Qt::Key_Down);
        QTest::keyClick(list, Qt::Key_Return);
        QCOMPARE(chosen.size(), 2);
        QCOMPARE(chosen[0][0].toStringList() + chosen[1][0].toStringList(),
                 (QStringList{"TILE=16", "TILE=8"}));
    }

    void stressListsItsFailureFirst()
    {
        MadeTrials trials;
        trials.add("A 1×1", plane(1, 1, {1, 1}), 1).varies = true;
        trials.add("A 2×2", {}, 1).is_skipped = true;
        trials.notable = &trials.add("huge values, with A 33×9", plane(33, 9, {1, 4}), 0);
        const Rows rows = stressRows(trials);
        QCOMPARE(textOf(rows[0]), "huge values, with A 33×9|wrong|12 cells were never written.");
        QCOMPARE(textOf(rows[1]), "A 2×2|skipped|");
        QCOMPARE(textOf(rows[2]), "A 1×1|right, but varies|");
        QVERIFY(rows[0].isBold && !rows[2].isBold);
    }

    void launchesHaveTheirShapesAndShares()
    {
        const ga_launch_time launches[] = {
            {"copy to the GPU", {}, {}, 0, 0, 4096, 1, 1},
            {"reduce<256>", {4, 8, 2}, {256, 1, 1}, 32, 1024, 0, 2, 4}};
        const Rows rows = launchRows(launches, 2, {});
        QCOMPARE(rows[0].detail, "4 KiB");
        QVERIFY2(rows[1].detail.startsWith(
                     "grid 4×8×2 · block 256 · 32 registers · 1 KiB shared · 2 times, 2"),
                 qPrintable(rows[1].detail));
        QCOMPARE(rows[0].share, 0.25);
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<LabViewTests>();

#include "test_lab_views.moc"
