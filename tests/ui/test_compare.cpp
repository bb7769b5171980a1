#include "driver.h"
#include "suites.h"
#include "ui/session/colour_scale.h"

#include <QComboBox>
#include <QScrollBar>
#include <QSemaphore>
#include <QTableView>

namespace
{

// The box around the pixels of a colour, above the view's scale.
QRect extentOf(QWidget *view, QRgb colour)
{
    const QImage image = view->grab().toImage().scaled(view->size());
    QRect found;
    for (int y = 0; y < image.height() - colourScaleHeight(view->fontMetrics()); y++) {
        for (int x = 0; x < image.width(); x++) {
            if (image.pixel(x, y) == colour)
                found |= QRect(x, y, 1, 1);
        }
    }
    return found;
}

constexpr QRgb greatestDistance = 0xfffcfdbf;
constexpr QRgb noDistance = 0xff000004;

} // namespace

// Results with known faults come from files, which are judged against the CPU.
class CompareTests : public QObject
{
    Q_OBJECT

    std::unique_ptr<Driver> ui;
    QTemporaryDir folder;

    bool judge(const QString &expression, const QByteArray &csv)
    {
        RunRequest request;
        request.expression = expression;
        request.givenFile = writeFile(folder, "given.csv", csv);
        ui->bench.run(request);
        return ui->waitUntilIdle() && ui->errors().isEmpty();
    }

    bool judgeThreeFaults()
    {
        return judge("single([1 2 4; 8 16 32] / 3)", "0.33333334,0.6666667,1.5\n"
                                                     "2.6666667,5.3343334,NaN\n");
    }

    void pick(const QString &picker, int index)
    {
        ui->find<QComboBox>(picker)->setCurrentIndex(index);
    }
    QWidget *picture(const QString &name) { return ui->find<QWidget>(name + " as a picture"); }
    QTableView *table(const QString &name) { return ui->find<QTableView>(name + " as a table"); }

private slots:
    void init()
    {
        ui = std::make_unique<Driver>();
        QVERIFY(ui->waitUntilIdle());
    }

    void cleanup() { ui.reset(); }

    void stepsThroughTheWorstCells()
    {
        QVERIFY(judgeThreeFaults());
        QCOMPARE(ui->label("Cell"), "(2, 3)");
        QCOMPARE(ui->label("Second value"), "NaN");
        QTest::keyClick(&ui->window, Qt::Key_F8);
        QCOMPARE(ui->label("Cell"), "(1, 3)");
        QVERIFY(ui->label("Rank").startsWith("2 of "));
        QCOMPARE(ui->label("Second bits"), "0 01111111 10000000000000000000000");
        QCOMPARE(ui->label("Reference bits"), "0 01111111 01010101010101010101011");
        QCOMPARE(ui->label("Second error"), "1.4e+06 ulp");
        QVERIFY(ui->label("Allowed").contains("exceeded"));

        ui->click("Next worst cell");
        QCOMPARE(ui->label("Cell"), "(2, 2)");
        QTest::keyClick(&ui->window, Qt::Key_F8, Qt::ShiftModifier);
        QCOMPARE(ui->label("Cell"), "(1, 3)");
        ui->click("Worst cell");
        ui->click("Previous worst cell");
        QCOMPARE(ui->label("Cell"), "(2, 3)");
    }

    void tablesFollowTheMeasure()
    {
        QVERIFY(judge("int32([10 20; 30 40])", "10,20\n30,50\n"));
        ui->click("Tables");
        const auto last = [this] { return table("Difference")->model()->index(1, 1).data(); };
        QCOMPARE(last(), "10");
        pick("Measure", GA_MEASURE_RELATIVE);
        QCOMPARE(last(), "0.25");
        pick("Distance", 1); // the CPU against the reference
        QCOMPARE(last(), "0");
    }

    void complexTablesAreNarrowAndKeepTheirPlace()
    {
        QVERIFY(ui->run("randn(20) + randn(20) * 1i"));
        ui->click("Tables");
        QCoreApplication::processEvents();
        QTableView *first = table("CPU");
        QCOMPARE(first->model()->index(0, 0).data().toString().count('\n'), 1);
        QVERIFY(first->columnWidth(0) < first->fontMetrics().horizontalAdvance(QString(24, '0')));
        first->horizontalScrollBar()->setValue(20);
        QCOMPARE(first->columnAt(first->viewport()->width() - first->columnWidth(0) / 2), 19);
        const int place = first->horizontalScrollBar()->value();
        pick("Measure", GA_MEASURE_ULP);
        QVERIFY(ui->waitUntilIdle());
        QVERIFY(qAbs(first->horizontalScrollBar()->value() - place) <= 1);
    }

    void noPictureOutstaysItsCaption()
    {
        QVERIFY(judge("[1 100; 1 1]", "2,110\n1,1\n"));
        QWidget *view = picture("Difference");
        QVERIFY(extentOf(view, greatestDistance).left() > view->width() / 3);

        QSemaphore gate; // holds the painter up, as a large result would
        ui->bench.painter().start<int>(
            {},
            [&gate](const Call &, int &) {
                gate.acquire();
                return GA_OK;
            },
            [](int) {});
        pick("Measure", GA_MEASURE_ULP);
        pick("Measure", GA_MEASURE_RELATIVE);
        const bool isBlank = extentOf(view, greatestDistance).isNull();
        gate.release();
        QVERIFY(isBlank);
        QVERIFY(ui->waitUntilIdle());
        QVERIFY(extentOf(view, greatestDistance).intersects({0, 0, view->width() / 3, 50}));
    }

    void theSplitLineUncoversEitherResult()
    {
        QVERIFY(judge("zeros(2)", "NaN,NaN\nNaN,NaN\n"));
        ui->click("Split");
        QCoreApplication::processEvents();
        QWidget *view = picture("CPU");
        const QPoint middle = view->rect().center();
        QVERIFY(qAbs(extentOf(view, GA_NAN_COLOUR).left() - middle.x()) < 8);
        QTest::mousePress(view, Qt::LeftButton, {}, middle);
        QMouseEvent drag(QEvent::MouseMove, {100, 50}, {100, 50}, {}, Qt::LeftButton, {});
        QCoreApplication::sendEvent(view, &drag);
        QTest::mouseRelease(view, Qt::LeftButton);
        QVERIFY(qAbs(extentOf(view, GA_NAN_COLOUR).left() - 100) < 8);
        QTest::keyClick(view, Qt::Key_Period);
        QVERIFY(extentOf(view, GA_NAN_COLOUR).left() > 115);
    }

    void aLinePlotMarksOneNan()
    {
        QVERIFY(judge("ones(40000, 1)", QByteArray("1\n").repeated(30000) + "NaN\n" +
                                            QByteArray("1\n").repeated(9999)));
        QWidget *view = picture("Difference");
        QVERIFY(qAbs(extentOf(view, GA_NAN_COLOUR).center().x() - view->width() * 3 / 4) < 4);
        QVERIFY(extentOf(picture("CPU"), GA_NAN_COLOUR).isNull());
        QTest::keyClick(view, Qt::Key_Left);
        QCOMPARE(ui->label("Cell"), "(30000, 1)");
    }

    void aSampledCheckSaysWhatItLeftOut()
    {
        QVERIFY(ui->run("[1 2; 3 4] / 3"));
        QVERIFY(!ui->find<QWidget>("Check every cell")->isVisible());
        Run run = *ui->bench.currentRun();
        ga_comparison &sampled = forge(run);
        sampled.is_sampled = true;
        qstrncpy(sampled.coverage, "Row 1 was checked.", sizeof sampled.coverage);
        sampled.worst_row = 1;
        for (const qint64 col : {0, 1}) {
            QCOMPARE(run.cells->reference.set({1, col}, "NaN"), QString());
            QCOMPARE(run.cells->allowed.set({1, col}, "NaN"), QString());
        }
        ga_matrix_release(
            std::exchange(sampled.reference, ga_matrix_retain(run.cells->reference.get())));
        ga_matrix_release(
            std::exchange(sampled.allowed, ga_matrix_retain(run.cells->allowed.get())));
        ui->bench.history().add(run);
        ui->bench.runSelection().setCurrentIndex(ui->bench.history().index(0),
                                                 QItemSelectionModel::ClearAndSelect);
        QCOMPARE(ui->label("footnote"), "Row 1 was checked.");
        QCOMPARE(ui->label("Reference"), "not checked");
        pick("Distance", 1);
        QVERIFY(ui->waitUntilIdle());
        QWidget *view = picture("Difference");
        QVERIFY(extentOf(view, GA_UNCHECKED_COLOUR).top() >
                extentOf(view, noDistance).center().y());

        ui->click("Check every cell");
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->bench.currentRun()->request.check, GA_CHECK_FULL);
        QCOMPARE(ui->bench.currentRun()->request.expression, "[1 2; 3 4] / 3");
        QVERIFY(!ui->find<QWidget>("Check every cell")->isVisible());
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<CompareTests>();

#include "test_compare.moc"
