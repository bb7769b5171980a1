#include "driver.h"
#include "suites.h"

#include <QProcess>

// The program gpuarith, from outside.
class ProgramTests : public QObject
{
    Q_OBJECT

    QTemporaryDir folder;
    QProcess process;

    int exitStatus(const QStringList &arguments)
    {
        process.setWorkingDirectory(folder.path());
        process.start(QCoreApplication::applicationDirPath() + "/gpuarith", arguments);
        const bool ended =
            process.waitForFinished() && process.exitStatus() == QProcess::NormalExit;
        return ended ? process.exitCode() : -1;
    }

private slots:
    void initTestCase() { writeFile(folder, "m.csv", "1,2\n3,4\n"); }

    void answersHelpAndVersion()
    {
        QCOMPARE(exitStatus({"--help"}), 0);
        QVERIFY(process.readAllStandardOutput().contains("--screenshot"));
        QCOMPARE(exitStatus({"--version"}), 0);
        QCOMPARE(process.readAllStandardOutput(), "gpuarith " GA_VERSION "\n");
    }

    void savesAScreenshotOfEachTab()
    {
        QList<QImage> shots;
        for (const char *tab : {"matrix", "compare", "timing"}) {
            // The bare file becomes B, as A is spoken for.
            QCOMPARE(exitStatus({"m.csv", "A=m.csv", "--run", "-A * B", "--dtype", "float32",
                                 "--devices", "cpu,cpu@naive", "--tab", tab, "--screenshot",
                                 "shot.png"}),
                     0);
            const QImage shot(folder.filePath("shot.png"));
            QCOMPARE(shot.size(), QSize(1366, 768));
            QVERIFY(!shots.contains(shot));
            shots << shot;
        }
    }

    void failsWithTheStatusOfItsCause_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("mention");
        QTest::newRow("option") << "--colour" << 2 << "colour";
        QTest::newRow("type") << "--dtype float8" << 2 << "float8";
        QTest::newRow("one device") << "--devices cpu" << 2 << "two";
        QTest::newRow("same name") << "A=m.csv A=m.csv" << 2 << "called A";
        QTest::newRow("file") << "absent.csv --run A" << 2 << "absent.csv";
        QTest::newRow("expression") << "m.csv --run A+nobody" << 2 << "nobody";
        QTest::newRow("sweep") << "--run rand(n,3)*rand(4,n) --tab sweep" << 2 << "×3";
        QTest::newRow("device") << "m.csv --run A+A --devices cpu,cuda:99" << 3 << "";
    }

    void failsWithTheStatusOfItsCause()
    {
        QFETCH(QString, arguments);
        QFETCH(int, status);
        QFETCH(QString, mention);
        QCOMPARE(exitStatus(arguments.split(' ') << "--screenshot=failed.png"), status);
        const QString said = process.readAllStandardError();
        QVERIFY2(said.contains("gpuarith: ") && said.contains(mention), qPrintable(said));
        QVERIFY(!QFile::exists(folder.filePath("failed.png")));
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<ProgramTests>();

#include "test_program.moc"
