// A benchmark, which runs only with GPUARITH_BENCH_SHEET set: it needs about 5 GiB.
#include "driver.h"
#include "keys.h"
#include "suites.h"
#include "ui/session/making.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTimer>

class SheetSpeedTests : public QObject
{
    Q_OBJECT

    // Prints how long the action took, and the longest time for which the window did not answer.
    static void measure(Driver &ui, const char *name, const std::function<void()> &action)
    {
        QElapsedTimer whole;
        QElapsedTimer gap;
        qint64 longest = 0;
        qint64 done = -1;
        QEventLoop loop;
        QTimer pulse;
        connect(&pulse, &QTimer::timeout, &loop, [&] {
            longest = std::max(longest, gap.restart());
            if (done < 0 && !ui.bench.engine().isBusy())
                done = whole.elapsed();
            if (ui.bench.engine().isIdle() && whole.elapsed() > done + 50)
                loop.quit();
        });
        whole.start();
        gap.start();
        action();
        pulse.start(2);
        loop.exec();
        qInfo("%-28s done in %5lld ms, with its figures in %5lld ms; longest pause %4lld ms", name,
              done, whole.elapsed(), longest);
    }

private slots:
    void largeMatrices_data()
    {
        QTest::addColumn<int>("rows");
        QTest::addColumn<int>("cols");
        QTest::addColumn<QString>("copied");
        QTest::newRow("square") << 16384 << 16384 << "1:2000,1:1000";
        QTest::newRow("tall") << 100000000 << 1 << "1:2000000";
    }

    void largeMatrices()
    {
        QFETCH(int, rows);
        QFETCH(int, cols);
        QFETCH(QString, copied);
        Driver ui;
        QVERIFY(ui.waitUntilIdle());
        const auto keys = [&ui](const char *name, const QString &sequence) {
            measure(ui, name, [&] { press(sequence); });
        };
        const ga_recipe recipe{
            sizeof recipe, GA_RECIPE_UNIFORM, {rows, cols, GA_FLOAT32}, 0, 0, 0, 0};
        measure(ui, "generate", [&] { generateMatrix(ui.bench, "A", recipe, {}); });
        measure(ui, "colour", [&] { ui.click("Colour by value"); });
        keys("Ctrl+End", "Ctrl+End");
        keys("type", "5; Return");
        keys("type twice", "6; Return; 7; Return");
        keys("select all", "Ctrl+A");
        keys("copy all (refused)", "Ctrl+C");
        keys("clear all", "Del");
        keys("undo that", "Ctrl+Z");
        keys("insert a row", "Ctrl+Home; Ctrl++");
        keys("undo that", "Ctrl+Z");
        press("Ctrl+G");
        QTest::keyClicks(QApplication::focusWidget(), copied);
        keys("select 2 million cells", "Return");
        keys("copy them", "Ctrl+C");
        keys("paste them", "Ctrl+V");
        const Matrix held = ui.matrix("A");
        keys("type into a held matrix", "8; Return");
        measure(ui, "clear all, stop after 100 ms", [&] {
            press("Ctrl+A; Del");
            QTimer::singleShot(100, &ui.bench.engine(), &Engine::stop);
        });
        QCOMPARE(ui.matrix("A").at({}).re, 8);
    }
};

[[maybe_unused]] const bool isRegistered =
    qEnvironmentVariableIsSet("GPUARITH_BENCH_SHEET") && registerSuite<SheetSpeedTests>();

#include "test_sheet_speed.moc"
