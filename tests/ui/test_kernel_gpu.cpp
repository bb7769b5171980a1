// The Kernel tab on a GPU. GPUARITH_TEST_SHOTS, if set, names a folder for pictures of it.
#include "kernel_driver.h"
#include "keys.h"
#include "suites.h"
#include "ui/lab/tune_view.h"
#include "ui/persistence/workspace_files.h"
#include "ui/session/report.h"

#include <QDoubleSpinBox>
#include <QPlainTextEdit>

namespace
{

// It ends by itself after so many cycles, which take a few seconds, should nothing end it.
const char *const endless = "for (long long t = clock64(); clock64() - t < 6000000000LL;);";

bool isRight(ga_verdict verdict)
{
    return verdict == GA_IDENTICAL || verdict == GA_ROUNDING;
}

} // namespace

class KernelGpuTests : public QObject
{
    Q_OBJECT

    QTemporaryDir folder;
    std::unique_ptr<KernelDriver> ui;

    const KernelOutcome &outcome() const { return *ui->bench.kernels().outcome(); }
    QString console() const { return ui->find<QPlainTextEdit>("Console")->toPlainText(); }

    bool launch(const QString &button)
    {
        const bool wasReady = ui->lab().canRun();
        if (button == "Try block shapes")
            ui->menu().tryBlocks->trigger();
        else
            ui->click(button);
        return wasReady && !ui->lab().canRun() && ui->waitUntilAllIdle();
    }

    bool open(const QString &name, const QString &source)
    {
        return ui->openFile(writeFile(folder, name, source.toUtf8()));
    }

    bool makeInputs(const QString &lines)
    {
        ui->menu().makeInputs->trigger();
        return ui->acceptLines("Random inputs", lines);
    }

    // Whether the newest run is the kernel in the editor, right, and with A + B in every cell.
    void verifySum()
    {
        QCOMPARE(ui->errors(), QString());
        QVERIFY2(outcome().comparison, qPrintable(ui->banner()));
        const Run &run = ui->bench.history().at(0);
        QVERIFY2(isRight(run.comparison->verdict), run.comparison->sentence);
        QCOMPARE(run.request.kernel->source, ui->editor().text());
        QCOMPARE(ui->headline(), run.comparison->headline);
        for (qint64 col = 0; col < run.shape.cols; col++) {
            const float sum = static_cast<float>(ui->matrix("A").at({0, col}).re) +
                              static_cast<float>(ui->matrix("B").at({0, col}).re);
            QVERIFY(run.cells->result(1).at({0, col}).re == sum);
        }
    }

    void verifyRecovery(const QString &source)
    {
        QCOMPARE(ui->editor().text(), source);
        QCOMPARE(ui->window.currentTab(), MainWindow::KernelPage);
        const int runs = ui->bench.history().rowCount();
        ui->write(addKernel());
        QElapsedTimer clock;
        clock.start();
        QVERIFY(launch("Run kernel"));
        qInfo("The next run took %lld ms.", clock.elapsed());
        QCOMPARE(ui->bench.history().rowCount(), runs + 1);
        verifySum();
    }

private slots:
    void init()
    {
        ui = std::make_unique<KernelDriver>();
        QVERIFY2(ui->bench.devices(), qPrintable(ui->errors()));
        if (!ui->lab().gpu())
            QSKIP(ui->bench.devices()->no_gpu_reason);
    }

    void cleanup() { ui.reset(); }

    void findsALessonRight()
    {
        QVERIFY(ui->openLesson("vector-add"));
        verifySum();
        QCOMPARE(ui->window.currentTab(), MainWindow::KernelPage);
        QVERIFY2(ui->banner().contains("of the built-in speed"), qPrintable(ui->banner()));
        QVERIFY(ui->bench.currentRun()->side(1).is_gpu);
        QVERIFY(!ui->window.isWindowModified());
        QVERIFY(ui->saveShots("right"));

        QVERIFY(ui->openLesson("product-tiled"));
        QVERIFY2(isRight(ui->bench.currentRun()->comparison->verdict), qPrintable(ui->banner()));
        QCOMPARE(ui->bench.currentRun()->side(0).variant, "cublas");
        ui->showDetails(KernelDetails::Resources);
        QVERIFY(ui->saveShots("product"));
        ui->window.showTab(MainWindow::TimingPage);
        QVERIFY(ui->saveShots("product-timing"));
    }

    void findsABrokenLessonWrongUntilItIsMended()
    {
        QVERIFY(ui->openLesson("grid-rounded-down"));
        QVERIFY2(ui->headline().contains("232 cells unwritten"), qPrintable(ui->banner()));
        QCOMPARE(ui->bench.currentRun()->comparison->verdict, GA_WRONG);
        QVERIFY(!ui->banner().contains("built-in speed"));
        QVERIFY(ui->saveShots("wrong"));
        ui->window.showTab(MainWindow::ComparePage);
        QVERIFY(ui->saveShots("wrong-compare"));
        ui->window.showTab(MainWindow::KernelPage);

        ui->fill("Grid", "(n + threads - 1) / threads");
        QVERIFY(ui->headline().startsWith("Before the latest change"));
        QTest::keyClick(&ui->editor(), Qt::Key_F5);
        QVERIFY(ui->waitUntilAllIdle());
        QCOMPARE(ui->bench.history().rowCount(), 2);
        verifySum();

        QVERIFY(ui->openLesson("no-bounds-test"));
        QCOMPARE(ui->bench.currentRun()->comparison->cause, GA_CAUSE_OUT_OF_BOUNDS);
        QVERIFY(ui->saveShots("out-of-bounds"));
    }

    void showsWhatIsPrinted()
    {
        QVERIFY(ui->openLesson("hello"));
        QCOMPARE(ui->details(), KernelDetails::Console);
        QCOMPARE(console().count('\n'), 10);
        QVERIFY(console().contains("Hello from thread 9 of 10"));
        QVERIFY(ui->saveShots("console"));

        ui->write("__global__ void greet() { if (threadIdx.x == 3) printf(\"three\\n\"); }");
        ui->fill("Expected result", "");
        QVERIFY(launch("Run kernel"));
        QCOMPARE(console(), "three\n");
        QVERIFY2(ui->banner().contains("Nothing was checked"), qPrintable(ui->banner()));
        QCOMPARE(ui->bench.history().rowCount(), 1);
    }

    void findsTheSmallestFailingShape()
    {
        QVERIFY(ui->openLesson("vector-add"));
        QVERIFY(launch("Stress"));
        QVERIFY2(outcome().stress && isRight(outcome().stress->verdict), qPrintable(ui->banner()));
        QCOMPARE(ui->details(), KernelDetails::Checks);

        const QString source = addKernel("if (i < n / 2 * 2) out[i] = A[i] + B[i]; // in pairs");
        ui->write(source);
        QVERIFY(launch("Run kernel"));
        verifySum();
        QVERIFY(launch("Stress"));
        QVERIFY2(ui->headline().contains("smallest shape that fails"), qPrintable(ui->banner()));
        const ga_launch_shape &failing = outcome().stress->notable->shape;
        QVERIFY(failing.rows * failing.cols % 2 == 1);
        QVERIFY(ui->saveShots("stress"));
        verifyRecovery(source);
    }

    void triesBlockShapesAndTakesTheBest()
    {
        QVERIFY(ui->openLesson("matrix-add"));
        QVERIFY(launch("Try block shapes"));
        QVERIFY2(outcome().candidates && outcome().candidates->notable, qPrintable(ui->banner()));
        QCOMPARE(ui->headline(), outcome().candidates->headline);
        QCOMPARE(ui->details(), KernelDetails::Tune);
        QVERIFY(ui->saveShots("blocks"));

        const ga_launch_shape best = outcome().candidates->notable->shape;
        QTest::keyClick(ui->window.findChild<TrialMap *>(), Qt::Key_Return);
        QVERIFY(launch("Run kernel"));
        verifySum();
        const ga_run_record &ran = ui->bench.currentRun()->side(1);
        QCOMPARE(QSize(ran.block[0], ran.block[1]), QSize(best.block[0], best.block[1]));
    }

    void runsALauncherOnRandomInputs()
    {
        QVERIFY(open("vector_add.cu", addLauncher()));
        QVERIFY(makeInputs("N = 500000\nA = randn(1, N)\nB = randn(1, N)"));
        ui->fill("Expected result", "A + B");
        QVERIFY(launch("Run kernel"));
        QVERIFY2(outcome().comparison && isRight(outcome().comparison->verdict),
                 qPrintable(ui->banner()));
        QCOMPARE(ui->details(), KernelDetails::Launch);
        QVERIFY2(ui->rows("Launches").join('|').contains("grid 16 · block 128"),
                 qPrintable(ui->rows("Launches").join('|')));
        QVERIFY(ui->saveShots("launcher"));
        QStringList caveats;
        const QString command = Report(*ui->bench.currentRun()).command(caveats);
        QVERIFY2(command.contains("N=500000 A='randn(1, N)'"), qPrintable(command));
        ui->window.commands().runAgain->trigger();
        QVERIFY(ui->waitUntilAllIdle());
        QCOMPARE(ui->bench.history().rowCount(), 2);
    }

    void judgesEachResultOfAScript()
    {
        QVERIFY(open("rows.cu", R"(
__global__ void ends(const float *X, float *low, float *high, int M, int N)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= M)
        return;
    low[row] = 0; // wrong where a row has no negative cell
    high[row] = -INFINITY;
    for (int col = 0; col < N; col++) {
        low[row] = fminf(low[row], X[row * N + col]);
        high[row] = fmaxf(high[row], X[row * N + col]);
    }
})"));
        QVERIFY(makeInputs("M = 300\nN = 200\nX = randn(M, N)"));
        ui->find<QWidget>("Expected result")->findChild<QAction *>("expectedScript")->trigger();
        QVERIFY(ui->acceptLines("Expected script", "low = min(X, [], 2)\nhigh = max(X, [], 2)"));
        QVERIFY(launch("Run kernel"));
        QVERIFY2(outcome().comparison && isRight(outcome().comparison->verdict),
                 qPrintable(ui->banner()));
        ui->showDetails(KernelDetails::Arguments);
        QVERIFY(ui->saveShots("script"));
        QVERIFY(launch("Stress"));
        QVERIFY(ui->saveShots("script-stress"));
        QCOMPARE(ui->bench.currentRun()->comparison->verdict, GA_WRONG);
        ui->window.showTab(MainWindow::ComparePage);
        QVERIFY(ui->saveShots("script-compare"));
        ui->window.files().document().save(folder.filePath("script.gpuarith"));
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->errors(), QString());
    }

    void sanitizesAfterACrash()
    {
        QVERIFY(ui->openLesson("vector-add"));
        ui->write(addKernel("out[i * 100000000L] = 1;"));
        QVERIFY(launch("Run kernel") && ui->offers("Sanitize to find the line"));
        QVERIFY(launch("Sanitize to find the line"));
        if (outcome().error.status == GA_NO_DEVICE)
            QSKIP(outcome().error.message);
        QVERIFY(ui->saveShots("crash"));
        QVERIFY2(ui->headline().contains("out of bounds"), qPrintable(ui->banner()));
        QCOMPARE(ui->editor().markersAtLine(3), 1U << CodeEditor::ErrorMark);
    }

    void runsAProgram()
    {
        QVERIFY(open("careless.cu", carelessProgram()));
        ui->choose("main");
        ui->fill("Program's arguments", "seven");
        QVERIFY(launch("Run kernel"));
        QVERIFY2(ui->headline().contains("ignored 1 CUDA error"), qPrintable(ui->banner()));
        QCOMPARE(console(), "seven 7\n");
        QCOMPARE(ui->editor().markersAtLine(8), 1U << CodeEditor::ErrorMark);
        QVERIFY(ui->waitUntilAllIdle());
        ui->showDetails(KernelDetails::Launch);
        QVERIFY(ui->saveShots("program"));
    }

    void namesTheLinesOfARace()
    {
        QVERIFY(open("reverse.cu", racingKernel()));
        QVERIFY(makeInputs("A = randn(1, 256)"));
        ui->fill("Expected result", "fliplr(A)");
        QVERIFY(launch("Run kernel"));
        QVERIFY2(outcome().comparison, qPrintable(ui->banner()));
        QCOMPARE(ui->offers("Sanitize to find the line"),
                 outcome().comparison->verdict == GA_WRONG);
        QVERIFY(launch("Sanitize"));
        if (outcome().error.status == GA_NO_DEVICE)
            QSKIP(outcome().error.message);
        QVERIFY(ui->saveShots("race"));
        QVERIFY2(ui->headline().contains("race"), qPrintable(ui->banner()));
        QCOMPARE(ui->bench.currentRun()->comparison->cause, GA_CAUSE_RACE);
        QCOMPARE(ui->bench.currentRun()->whole()->cause, GA_CAUSE_RACE);
        for (const int index : {3, 4})
            QCOMPARE(ui->editor().markersAtLine(index), 1U << CodeEditor::ErrorMark);
        QVERIFY(launch("Run kernel"));
        QCOMPARE(outcome().comparison->cause, GA_CAUSE_RACE);
    }

    void tunesAndAdoptsTheBest()
    {
        QVERIFY(open("copy.cu", R"(#define CELLS 1 // for each thread

__global__ void copy(const float *A, float *out, int n)
{
    int first = blockIdx.x * blockDim.x * CELLS + threadIdx.x;
    for (int k = 0; k < min(CELLS, 8); k++)
        if (int i = first + k * blockDim.x; i < n)
            out[i] = A[i];
}
)"));
        QVERIFY(makeInputs("A = randn(2048)"));
        ui->fill("Expected result", "A");
        ui->fill("Grid", "ceil(n / threads / CELLS)");
        ui->menu().tune->trigger();
        QCOMPARE(ui->details(), KernelDetails::Tune);
        ui->fill("Values to tune", "block=32,128,512,2048 CELLS=1,2,8,16");
        QVERIFY(launch("Try these"));
        QVERIFY2(outcome().candidates && outcome().candidates->notable, qPrintable(ui->banner()));
        QVERIFY(ui->saveShots("tune"));
        const QString best = outcome().candidates->notable->title;
        QTest::keyClick(ui->window.findChild<TrialMap *>(), Qt::Key_Return);
        QCOMPARE("block=" + ui->lab().kernel().block + ' ' + ui->lab().kernel().defines.value(0),
                 best);
        QVERIFY(launch("Run kernel"));
        QVERIFY2(outcome().comparison && isRight(outcome().comparison->verdict),
                 qPrintable(ui->banner()));
        ui->fill("Values to tune", "CELLS=1,2,4,8,16");
        QVERIFY(launch("Try these"));
        QVERIFY(ui->rows("Ranking").value(4).startsWith("CELLS=16 · wrong"));
        QVERIFY(ui->saveShots("ranking"));
    }

    void explainsAFailureAndRecovers_data()
    {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("explanation");
        QTest::newRow("illegal-access") << "out[i * 100000000L] = 1;"
                                        << "memory that is not its own";
        QTest::newRow("assert") << "assert(i != 300);"
                                << "line 4: assert(i != 300) failed";
        QTest::newRow("time-out") << endless << "time limit of 500 ms";
    }

    void explainsAFailureAndRecovers()
    {
        QFETCH(QString, body);
        QFETCH(QString, explanation);
        QVERIFY(ui->openLesson("vector-add"));
        ui->find<QDoubleSpinBox>("Kernel's time limit")->setValue(body == endless ? 0.5 : 10);
        ui->write(addKernel(body));
        QVERIFY(launch("Run kernel"));
        QVERIFY2(ui->banner().contains(explanation), qPrintable(ui->banner()));
        QCOMPARE(outcome().error.status, GA_DEVICE_FAILED);
        QCOMPARE(ui->bench.history().rowCount(), 1);
        QVERIFY(ui->saveShots(QTest::currentDataTag()));
        ui->find<QDoubleSpinBox>("Kernel's time limit")->setValue(10);
        verifyRecovery(addKernel(body));
    }

    void stopsAndRecovers()
    {
        QVERIFY(ui->openLesson("vector-add"));
        ui->write(addKernel(endless));
        ui->editor().setFocus();
        press("Ctrl+Return");
        QVERIFY(ui->bench.kernels().isRunning());
        QTest::qWait(700); // so that it is the kernel that is stopped, not its compilation
        press("Esc");
        QVERIFY(ui->waitUntilAllIdle());
        QCOMPARE(ui->headline(), "Stopped.");
        QVERIFY(ui->saveShots("stopped"));
        verifyRecovery(addKernel(endless));
    }

    void keepsItsRunsInAWorkspace()
    {
        QVERIFY(ui->openLesson("no-bounds-test"));
        ui->write(addKernel());
        ui->fill("Value of n", "cols");
        QVERIFY(ui->waitUntilAllIdle() && launch("Run kernel"));
        const QString path = folder.filePath("kernels.gpuarith");
        ui->window.files().document().save(path);
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->errors(), QString());

        ui.reset();
        ui = std::make_unique<KernelDriver>();
        QVERIFY(ui->openFile(path));
        const History &history = ui->bench.history();
        QCOMPARE(history.rowCount(), 2);
        QCOMPARE(history.at(1).comparison->cause, GA_CAUSE_OUT_OF_BOUNDS);
        QStringList caveats;
        QVERIFY(Report(history.at(0)).command(caveats).contains("--arg 'n=cols'"));
        ui->window.showTab(MainWindow::KernelPage);
        QVERIFY(ui->waitUntilAllIdle());
        QCOMPARE(ui->editor().text(), addKernel());
        QCOMPARE(ui->headline(), history.at(0).comparison->headline);

        ui->bench.runSelection().setCurrentIndex(history.index(1),
                                                 QItemSelectionModel::ClearAndSelect);
        ui->window.commands().runAgain->trigger();
        QVERIFY(ui->waitUntilAllIdle());
        QCOMPARE(history.rowCount(), 3);
        QCOMPARE(history.at(0).comparison->cause, GA_CAUSE_OUT_OF_BOUNDS);
        verifyRecovery(addKernel());
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<KernelGpuTests>();

#include "test_kernel_gpu.moc"
