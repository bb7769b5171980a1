// GPUARITH_SHARED_FILES names the folder that has public/sklearn_digits.csv.
// GPUARITH_TEST_SHOTS, if set, names a folder for pictures of the window.
#include "driver.h"
#include "suites.h"

#include <QApplication>

namespace
{

using Integers = std::vector<std::vector<qint64>>;

// Read here, so that the expected product owes nothing to the code under test.
Integers readIntegers(const QString &path)
{
    Integers rows;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return rows;
    while (!file.atEnd()) {
        std::vector<qint64> &row = rows.emplace_back();
        for (const QByteArray &field : file.readLine().trimmed().split(','))
            row.push_back(field.toLongLong());
    }
    return rows;
}

qint64 columnProduct(const Integers &rows, qint64 first, qint64 second)
{
    qint64 sum = 0;
    for (const std::vector<qint64> &row : rows)
        sum += row[first] * row[second];
    return sum;
}

} // namespace

class GpuTests : public QObject
{
    Q_OBJECT

    std::unique_ptr<Driver> ui;

    void saveShots(const QString &name)
    {
        const QString folder = qEnvironmentVariable("GPUARITH_TEST_SHOTS");
        if (folder.isEmpty())
            return;
        QVERIFY(QDir().mkpath(folder));
        const QStringList tabs{"matrix", "script", "compare", "timing",
                               "sweep",  "kernel", "devices"};
        for (const auto appearance : {theme::Appearance::Dark, theme::Appearance::Light}) {
            theme::setAppearance(appearance);
            const QString colours = appearance == theme::Appearance::Dark ? "dark" : "light";
            for (int tab = 0; tab < tabs.size(); tab++) {
                ui->window.showTab(static_cast<MainWindow::Tab>(tab));
                QVERIFY(ui->waitUntilIdle());
                QTest::qWait(50);
                const QString file = QStringList{name, tabs[tab], colours}.join('-') + ".png";
                QVERIFY(ui->window.grab().save(QDir(folder).filePath(file)));
            }
        }
    }

private slots:
    void initTestCase()
    {
        ui = std::make_unique<Driver>();
        QVERIFY(ui->waitUntilIdle());
        QVERIFY2(ui->bench.devices(), qPrintable(ui->errors()));
    }

    // Not in initTestCase, where Qt would also skip all later suites, without a word.
    void init()
    {
        if (const char *reason = ui->bench.devices()->no_gpu_reason)
            QSKIP(reason);
    }

    void cleanupTestCase() { ui.reset(); }

    void multipliesTheDigitsExactly()
    {
        const QString path =
            qEnvironmentVariable("GPUARITH_SHARED_FILES") + "/public/sklearn_digits.csv";
        const Integers digits = readIntegers(path);
        if (digits.empty())
            QSKIP("GPUARITH_SHARED_FILES has no public/sklearn_digits.csv.");
        QVERIFY(ui->open(QFileInfo(path).absoluteFilePath()));
        QVERIFY(ui->run("sklearn_digits' * sklearn_digits"));
        QCOMPARE(ui->errors(), QString());

        const Run &run = *ui->bench.currentRun();
        QCOMPARE(run.side(0).device, "cpu");
        QCOMPARE(run.side(1).device, "cuda:0");
        QCOMPARE(run.comparison->verdict, GA_IDENTICAL);
        QCOMPARE(ui->label("headline"), run.comparison->headline);
        const auto size = static_cast<qint64>(digits[0].size());
        QVERIFY(run.shape.rows == size && run.shape.cols == size);
        for (qint64 i = 0; i < size * size; i++) {
            const Cell cell{i / size, i % size};
            const auto exact = static_cast<double>(columnProduct(digits, cell.row, cell.col));
            QVERIFY(run.cells->pictures[0].matrix.at(cell).re == exact);
            QVERIFY(run.cells->pictures[1].matrix.at(cell).re == exact);
        }
        saveShots("digits");
    }

    void runsAnExample_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const ga_example *example = ga_example_at(index); index++)
            QTest::newRow(example->title) << index;
    }

    void runsAnExample()
    {
        QFETCH(int, index);
        QVERIFY(ui->runExample(index));
        QCOMPARE(ui->errors(), QString());

        const ga_example &example = *ga_example_at(index);
        const Run &run = *ui->bench.currentRun();
        const ga_run_record &gpu = run.side(1);
        QCOMPARE(run.request.expression, example.expression);
        QVERIFY(gpu.is_gpu);
        const ga_comparison &c = *run.comparison;
        QVERIFY2(qstrcmp(gpu.variant, "tf32") == 0
                     ? c.verdict == GA_IMPRECISE && c.cause == GA_CAUSE_TF32
                     : c.verdict == GA_IDENTICAL || c.verdict == GA_ROUNDING,
                 c.sentence);
        if (example.block_x > 0)
            QCOMPARE(QSize(gpu.block[0], gpu.block[1]), QSize(example.block_x, example.block_y));
        saveShots(QString("example%1").arg(index + 1));
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<GpuTests>();

#include "test_gpu.moc"
