#include "driver.h"
#include "suites.h"
#include "ui/import/file_opener.h"
#include "ui/persistence/workspace_files.h"
#include "ui/session/command_bar.h"
#include "ui/session/report.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMessageBox>
#include <QProcess>
#include <QTableView>

#include <cmath>

class SavingTests : public QObject
{
    Q_OBJECT

    QTemporaryDir folder;
    std::unique_ptr<Driver> ui;
    const QString version1 = QFINDTESTDATA("../data/workspaces/version1.gpuarith");

    Document &document() const { return ui->window.files().document(); }
    QString notes() const { return ui->window.messages().notes().join('\n'); }
    void addMatrix() { QVERIFY(ui->open(writeFile(folder, "A.csv", "x,y\n1,2\n3,4\n"))); }

    bool open(const QString &path)
    {
        ui->window.opener().open({path});
        return ui->waitUntilIdle();
    }

    bool answer(QMessageBox::StandardButton button)
    {
        const QPointer<QMessageBox> box = ui->window.findChild<QMessageBox *>();
        if (!box)
            return false;
        box->button(button)->click();
        return QTest::qWaitFor([&box] { return box.isNull(); }) && ui->waitUntilIdle();
    }

    QByteArray reportOf(const Run &run, ga_report_format format)
    {
        char *text = nullptr;
        ga_report_text(Report(run).get(), format, nullptr, &text, nullptr);
        return std::unique_ptr<char, decltype(&std::free)>(text, std::free).get();
    }

    QByteArrayList reports()
    {
        QByteArrayList all;
        for (const Run &run : ui->bench.history().runs())
            all << reportOf(run, GA_REPORT_JSON) << reportOf(run, GA_REPORT_HTML);
        return all;
    }

private slots:
    void init()
    {
        ui = std::make_unique<Driver>();
        QVERIFY(ui->waitUntilIdle());
    }

    void cleanup() { ui.reset(); }

    void aResultKeepsItsLabels()
    {
        addMatrix();
        QVERIFY(ui->run("C = cov(A)"));
        const QString path = folder.filePath("labelled.gpuarith");
        document().save(path);
        document().create();
        QVERIFY(ui->waitUntilIdle());
        QVERIFY(open(path));
        QCOMPARE(ga_matrix_row_label(ui->matrix("C").get(), 1), "y");
        ui->window.showTab(MainWindow::ComparePage);
        QVERIFY2(ui->label("Cell").contains(QRegularExpression("[xy], [xy]$")),
                 qPrintable(ui->label("Cell")));
        const QWidget *headings = ui->find<QWidget>("Row labels of the picture");
        QVERIFY(headings->isVisible());
        QCOMPARE(headings->accessibleDescription(), "x, y");
    }

    void opensVersion1Whole()
    {
        QVERIFY(open(version1));
        QCOMPARE(ui->errors(), QString());
        QCOMPARE(ui->window.windowTitle(), "version1.gpuarith[*] – gpuarith");
        QVERIFY(!ui->window.isWindowModified());
        QCOMPARE(ui->bench.workspace().rowCount(), 6);
        QCOMPARE(ui->matrix("N").at({1, 1}).re, 2147483647);
        QCOMPARE(ui->matrix("Z").at({0, 1}).im, -0.5);
        const NamedMatrix &b = ui->bench.workspace().entries()[5];
        QVERIFY(std::isnan(b.matrix.at({1, 1}).re));
        QCOMPARE(ga_matrix_col_label(b.matrix.get(), 0), "größe");
        QCOMPARE(b.origin, "table.csv");
        QCOMPARE(b.source->path, "/data/table.csv");
        QVERIFY(b.source->choices.plain.separator == ',' &&
                b.source->choices.plain.encoding == GA_UTF8);

        const RunRequest request = ui->window.commandBar().request();
        QCOMPARE(request.expression, "B' * B");
        QCOMPARE(request.devices[1], "cuda:7@tiled");
        QVERIFY(notes().contains("cuda:7, which this machine lacks"));
        QVERIFY(request.dtype == GA_FLOAT32 && request.block == QSize(16, 4) &&
                request.memory == 64 << 20 && request.seed == 42);
        QCOMPARE(ui->find<QComboBox>("What to compare")->currentText(), "Types on the CPU");
        QCOMPARE(ui->find<QComboBox>("Largest size")->currentText(), "512");

        const History &history = ui->bench.history();
        QCOMPARE(history.rowCount(), 3);
        QCOMPARE(ui->window.currentTab(), MainWindow::ComparePage);
        QVERIFY(!history.at(1).isTimed() && history.at(1).comparison->verdict == GA_WRONG);
        QVERIFY(std::isinf(history.at(1).comparison->max_error[1]));
        QVERIFY(history.at(2).notes.join(' ').contains("saturated"));
        QCOMPARE(history.at(2).side(1).total.samples, 200);
        QCOMPARE(history.at(2).side(1).total.median, 0.06596400029957294);
        QCOMPARE(history.at(2).cells->result(1).at({0, 1}).re, 4);

        ui->window.commands().runAgain->trigger(); // "A = 2 * A", on the A from before it
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->matrix("ans").at({0, 0}).re, 3);
        QVERIFY(ui->window.isWindowModified());
    }

    void keepsMatricesThatHideFunctionsAndConstants()
    {
        for (const char *expression :
             {"sum = [1 2; 3 4]", "pi = 3", "rand = 5", "std = sum(2, 1) * pi + rand"})
            QVERIFY(ui->run(expression));
        const QString path = folder.filePath("hiding.gpuarith");
        document().save(path);
        document().create();
        QVERIFY(ui->waitUntilIdle() && open(path));
        QCOMPARE(ui->errors(), QString());
        QCOMPARE(ui->matrix("std").at({}).re, 14);

        ui->window.commands().runAgain->trigger();
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->matrix("ans").at({}).re, 14);
    }

    void reportsTheSameAfterOpening()
    {
        addMatrix();
        RunRequest request = ui->window.commandBar().request();
        request.check = GA_CHECK_SAMPLE;
        for (const char *expression : {"A", "fft(single(A))", "rand(300) * rand(300)"}) {
            request.expression = expression;
            ui->bench.run(request);
        }
        request.givenFile = writeFile(folder, "given.csv", "1,2\n3,4.5\n");
        for (const char *expression : {"int32(A)", "complex(A)"}) {
            request.expression = expression;
            ui->bench.run(request);
        }
        QVERIFY(ui->waitUntilIdle());
        const QByteArrayList before = reports();
        QCOMPARE(before.size(), 2 * 5);
        ui->window.commands().saveWorkspace->trigger();
        QVERIFY(ui->chooseFile(folder.filePath("all.2")));
        QCOMPARE(ui->errors(), QString());

        ui->window.commands().newWorkspace->trigger();
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->bench.workspace().rowCount() + ui->bench.history().rowCount(), 0);
        QCOMPARE(document().name(), "Untitled");
        QVERIFY(open(folder.filePath("all.2.gpuarith")));
        QVERIFY(reports() == before);
        QCOMPARE(ui->bench.changedInputs(*ui->bench.currentRun()), QStringList());
    }

    void closesAnExampleWithoutAsking()
    {
        QVERIFY(ui->runExample(2));
        QVERIFY(ui->window.close());
    }

    void asksBeforeClosing()
    {
        addMatrix();
        QVERIFY(!ui->window.close());
        QVERIFY(answer(QMessageBox::Cancel));
        QVERIFY(!ui->window.close());
        QVERIFY(answer(QMessageBox::Save));
        QVERIFY(ui->chooseFile(folder.filePath("closed")));
        QVERIFY(!ui->window.isVisible());
        QVERIFY(QFile::exists(folder.filePath("closed.gpuarith")));
    }

    void staysOpenWhenSavingFails()
    {
        QTemporaryDir brief;
        document().save(brief.filePath("w.gpuarith"));
        QVERIFY(ui->waitUntilIdle() && brief.remove());
        ui->type("1 + 1");
        QVERIFY(!ui->window.close());
        QVERIFY(answer(QMessageBox::Save));
        QVERIFY(ui->errors().startsWith("Cannot write"));
        QVERIFY(ui->window.isVisible() && ui->window.isWindowModified());
        QVERIFY(!ui->window.close());
        QVERIFY(answer(QMessageBox::Discard));
        QVERIFY(!ui->window.isVisible());
    }

    void asksBeforeReplacingAChangedFile()
    {
        const QString path = folder.filePath("shared.gpuarith");
        const auto choose = [this](const QString &button) {
            ui->click(button);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            return ui->waitUntilIdle();
        };
        const auto saveInAnotherWindow = [&path](const QString &expression) {
            Driver other;
            other.window.files().document().open(path);
            QVERIFY(other.waitUntilIdle());
            other.type(expression);
            other.window.commands().saveWorkspace->trigger();
            QVERIFY(other.waitUntilIdle() && !other.window.isWindowModified());
        };
        document().save(path);
        QVERIFY(ui->waitUntilIdle());
        document().save(path); // its own saves are no change, even while they wait in line
        document().save(path);
        QVERIFY(ui->waitUntilIdle() && !ui->window.findChild<QMessageBox *>());

        saveInAnotherWindow("1 + 1");
        const QByteArray theirs = readFile(path);
        ui->type("2 + 2");
        QVERIFY(!ui->window.close());
        QVERIFY(answer(QMessageBox::Save) && answer(QMessageBox::Cancel));
        QVERIFY(ui->window.isVisible() && ui->window.isWindowModified());
        QVERIFY(readFile(path) == theirs);

        ui->window.commands().saveWorkspace->trigger();
        QVERIFY(ui->waitUntilIdle());
        saveInAnotherWindow("3 + 3"); // the answer is about the version before this one
        QVERIFY(choose("Replace") && readFile(path).contains("3 + 3"));
        QVERIFY(choose("Replace") && readFile(path).contains("2 + 2"));
        QVERIFY(!ui->window.isWindowModified());

        saveInAnotherWindow("4 + 4");
        ui->type("5 + 5");
        QVERIFY(!ui->window.close());
        QVERIFY(answer(QMessageBox::Save) && choose("Save as"));
        QVERIFY(ui->chooseFile(folder.filePath("mine.gpuarith")));
        QVERIFY(!ui->window.isVisible());
        QVERIFY(readFile(path).contains("4 + 4"));
        QVERIFY(readFile(folder.filePath("mine.gpuarith")).contains("5 + 5"));
    }

    void countsWhatIsBeingTyped()
    {
        addMatrix();
        document().save(folder.filePath("typed.gpuarith"));
        QVERIFY(ui->waitUntilIdle() && QTest::qWaitForWindowActive(&ui->window));
        auto *grid = ui->find<QTableView>("Cells");
        grid->setFocus();
        grid->setCurrentIndex(grid->model()->index(0, 0));
        QTest::keyClick(grid, Qt::Key_9);
        QVERIFY(!ui->window.close());
        QVERIFY(answer(QMessageBox::Save));
        init();
        QVERIFY(open(folder.filePath("typed.gpuarith")));
        QCOMPARE(ui->matrix("A").at({0, 0}).re, 9);
    }

    void keepsTheWorkWhenOpeningFails()
    {
        addMatrix();
        QVERIFY(open(writeFile(folder, "cut.gpuarith", "PK\3\4")));
        QVERIFY(answer(QMessageBox::Discard));
        QVERIFY(ui->errors().contains("cut off or damaged"));
        QCOMPARE(ui->matrix("A").at({1, 1}).re, 4);
        QVERIFY(document().path().isEmpty() && ui->window.isWindowModified());
    }

    void takesAWorkspaceOnTheCommandLine()
    {
        QTemporaryDir state;
        QProcess program;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("XDG_STATE_HOME", state.path());
        program.setProcessEnvironment(environment);
        program.start(QCoreApplication::applicationDirPath() + "/gpuarith",
                      {writeFile(folder, "c.csv", "1,2\n"), version1, "--run", "C * S", "--devices",
                       "cpu,cpu@naive", "--screenshot", folder.filePath("shot.png")});
        QVERIFY(program.waitForFinished());
        QVERIFY2(program.exitCode() == 0, program.readAllStandardError());
        QVERIFY(QFile::exists(folder.filePath("shot.png")) && QDir(state.path()).isEmpty());
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<SavingTests>();

#include "test_saving.moc"
