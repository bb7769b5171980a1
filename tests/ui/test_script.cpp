#include "driver.h"
#include "keys.h"
#include "suites.h"
#include "ui/persistence/workspace_files.h"
#include "ui/script/line_margin.h"
#include "ui/script/script_menu.h"
#include "ui/session/command_bar.h"
#include "ui/session/matrix_figure.h"
#include "ui/sweep/sweep_controls.h"
#include "ui/sweep/sweep_tab.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>

namespace
{

// After three passes, u(i, j) is 3 * i * j.
const char *const sums = R"(n = 4;
u = zeros(n);
for k = 1:3
    u = u + (1:n)' * (1:n);
end
big = u > 20; none = find(u < 0);
fprintf('corner %d\n', u(n, n));
imagesc(u);
total = sum(u);
)";

} // namespace

class ScriptTests : public QObject
{
    Q_OBJECT

    std::unique_ptr<Driver> ui;
    QTemporaryDir folder;

    CodeEditor &editor() const
    {
        return *static_cast<CodeEditor *>(ui->find<QsciScintilla>("Script"));
    }
    LineMargin &margin() const
    {
        return *static_cast<LineMargin *>(ui->find<QWidget>("Times of the lines"));
    }
    QString headline() const
    {
        return ui->find<QWidget>("scriptBanner")->findChild<QLabel *>("headline")->text();
    }
    Workspace &workspace() const { return ui->bench.workspace(); }

    void paste(const QString &text) const
    {
        QApplication::clipboard()->setText(text);
        ui->find<QLineEdit>("Expression")->paste();
    }

    bool run() const
    {
        QTest::keyClick(&editor(), Qt::Key_Return, Qt::ControlModifier);
        return ui->bench.engine().isBusy() && ui->waitUntilIdle();
    }

    void answer(QMessageBox::StandardButton button) const
    {
        ui->window.findChild<QMessageBox *>()->button(button)->click();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

private slots:
    void init()
    {
        ui = std::make_unique<Driver>();
        QVERIFY(ui->waitUntilIdle());
        ui->find<QComboBox>("Second device")
            ->setCurrentIndex(ui->find<QComboBox>("Second device")->findData("cpu@naive"));
    }

    void cleanup() { ui.reset(); }

    void runsAPastedScriptAndShowsAllThatCameOfIt()
    {
        ui->type("1 + 2");
        paste(sums);
        QCOMPARE(ui->window.currentTab(), MainWindow::ScriptPage);
        QCOMPARE(editor().text(), sums);
        ui->click("Run");
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->errors(), QString());
        QCOMPARE(ui->window.currentTab(), MainWindow::ScriptPage);
        QVERIFY(ui->label("verdict of total").startsWith("identical"));
        QCOMPARE(ui->find<QPlainTextEdit>("Printed text")->toPlainText(), "corner 48");
        QCOMPARE(ui->matrix("total").at({0, 1}).re, 60);
        QCOMPARE(ui->matrix("big").dtype(), GA_LOGICAL);
        QVERIFY(ui->matrix("none").isEmpty());
        for (const ga_line_time *time : margin().figuresAt(4)->times)
            QCOMPARE(time->runs, 3);
        QCOMPARE(margin().figuresAt(4)->verdict->verdict, GA_ROUNDING);
        QCOMPARE(ui->find<MatrixFigure>("Script's figure")->picture().summary.max, 48);

        editor().insertAt("% moved down\n", 0, 0);
        QCOMPARE(margin().figuresAt(5)->times[0]->line, 4);
        QVERIFY(headline().startsWith("The script has changed"));
        editor().insertAt("2 * ", 4, 8);
        QVERIFY(!margin().figuresAt(5));

        ui->click("Enlarge");
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->bench.currentMatrix()->name, "u");
        QVERIFY(ui->find<MatrixFigure>("Figure")->isVisible());
        for (int row = 0; row < workspace().rowCount(); row++) {
            ui->bench.matrixSelection().setCurrentIndex(workspace().index(row), {});
            for (const char *view : {"Plot", "Picture", "Table"}) {
                ui->click(view);
                QVERIFY(ui->waitUntilIdle() && !ui->window.grab().isNull());
            }
        }
        QCOMPARE(ui->errors(), QString());
    }

    void startsEachRunFromTheUsersMatrices()
    {
        QVERIFY(ui->run("A = [1 2]"));
        paste("A = 2 * A;\nold = A;\nlist(2) = sum(A);\n");
        QVERIFY(run());
        editor().setText("A = 2 * A;\nlist(1) = sum(A);\n");
        QVERIFY(run());
        QCOMPARE(workspace().names(), QStringList({"A", "list", "A_1"}));
        QCOMPARE(ui->matrix("A").at({0, 1}).re, 2);
        QCOMPARE(ui->matrix("A_1").at({0, 1}).re, 4);
        QCOMPARE(ui->matrix("list").cols(), 1);

        paste("y = list + 1;\nz = [y y];\n"); // another script, which needs the first one's
        QVERIFY(run());
        QCOMPARE(ui->matrix("z").at({0, 1}).re, 7);
        QCOMPARE(ui->matrix("list").at({}).re, 6);
    }

    void marksFaultsAtTheirLines()
    {
        paste("x = 1:3; % \u00e9\ny = zeroes(2);\n");
        QTRY_VERIFY(editor().annotation(1).contains("'zeros'"));
        QCOMPARE(editor().markersAtLine(1), 1U << CodeEditor::ErrorMark);

        editor().setText("x = 1:3;\nk = nnz(rand(1, 9) < 2);\ny = x(k);\n");
        QTRY_COMPARE(editor().markersAtLine(1), 0U);
        QVERIFY(run());
        QCOMPARE(editor().markersAtLine(2), 1U << CodeEditor::ErrorMark);
        QVERIFY2(editor().annotation(2).contains('9'), qPrintable(editor().annotation(2)));
        QCOMPARE(headline(), "The script did not finish.");
    }

    void stopsAnEndlessLoopThatWasTypedIn()
    {
        ui->window.showTab(MainWindow::ScriptPage);
        for (const char *line : {"x = ones(9);", "while true", "x = x + 1;", "end"}) {
            QTest::keyClicks(&editor(), line);
            QTest::keyClick(&editor(), Qt::Key_Return);
        }
        QCOMPARE(editor().text(), "x = ones(9);\nwhile true\n    x = x + 1;\nend\n");
        ui->click("Run script");
        QTRY_COMPARE(headline(), "Running…");
        ui->click("Stop");
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->label("activity"), "Stopped.");
        QVERIFY(headline().startsWith("Does the GPU"));
        editor().setText(sums);
        QVERIFY(run());
        QCOMPARE(ui->matrix("total").at({0, 1}).re, 60);
    }

    void findsTextAndCommentsLinesOut()
    {
        paste(sums);
        QTRY_VERIFY(editor().isVisible());
        press("Ctrl+F");
        auto *field = ui->find<QLineEdit>("Find");
        QVERIFY(field->hasFocus());
        QTest::keyClicks(field, "u = ");
        press("Return; Esc");
        QVERIFY(!field->isVisible());
        press("Ctrl+/");
        QCOMPARE(editor().text(), QString(sums).replace("u = u", "% u = u"));
        press("Ctrl+/");
        QCOMPARE(editor().text(), sums);
    }

    void judgesTheOutputsThatAreTicked()
    {
        paste(sums);
        QMenu *menu = ui->window.scriptMenu().outputs;
        for (const QString name : {"none", "u", "big"}) {
            emit menu->aboutToShow();
            const QList<QAction *> all = menu->actions();
            (*std::find_if(all.begin(), all.end(), [&](auto *one) {
                return one->text() == name;
            }))->trigger();
        }
        QVERIFY(run());
        QCOMPARE(ui->errors(), QString());
        QCOMPARE(ui->bench.currentRun()->comparison->output_count, size_t{3});
        QVERIFY(ui->label("verdict of big").startsWith("identical"));
        for (const auto tab : {MainWindow::ComparePage, MainWindow::TimingPage}) {
            ui->window.showTab(tab);
            QVERIFY(ui->waitUntilIdle() && !ui->window.grab().isNull());
        }
    }

    void showsWhereTheSidesPart()
    {
        paste(
            "x = single(linspace(0.1, 0.9, 8));\nfor k = 1:90\n    x = 3.9 * x .* (1 - x);\nend\n");
        QVERIFY(run());
        const ga_comparison &found = *ui->bench.currentRun()->comparison;
        QCOMPARE(found.parting_line, 3);
        QVERIFY(margin().figuresAt(3)->parts && margin().describe(3).contains(found.parting));
    }

    void saysWhereTheGpuLoses()
    {
        paste(sums);
        QVERIFY(run());
        QCOMPARE(ui->label("losses"), QString());
        Run made = *ui->bench.currentRun();
        ga_comparison &found = forge(made);
        qstrncpy(found.losses,
                 "Line 4 waits for the host 500 times. Line 7 runs 3 steps that are each too small "
                 "to keep the GPU busy.",
                 sizeof found.losses);
        ui->bench.replace(workspace().entries(), {made});
        ui->window.showTab(MainWindow::ScriptPage);
        QCOMPARE(ui->label("losses"), found.losses);
        QTest::qWait(500);
    }

    void keepsTheTextAndItsRunsInAWorkspace()
    {
        paste(sums);
        QVERIFY(run());
        editor().append("% not run yet\n");
        QVERIFY(ui->window.isWindowModified());
        const QString path = folder.filePath("sums.gpuarith");
        ui->window.files().document().save(path);
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->errors(), QString());
        init();
        ui->opener().open({path});
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->errors(), QString());
        QVERIFY(!ui->window.isWindowModified());
        QCOMPARE(editor().text(), sums + QString("% not run yet\n"));
        QCOMPARE(margin().figuresAt(4)->times[1]->runs, 3);
        QCOMPARE(workspace().at(workspace().find("none"))->script(), "script.m");

        ui->window.commands().reopen->trigger();
        QVERIFY(editor().text().endsWith("% not run yet\n"));
    }

    void savesItsFileAndAsksBeforeEditsAreLost()
    {
        const QString path = writeFile(folder, "mine.m", "a = 1:2;\nb = a;\n");
        QVERIFY(ui->open(path));
        QVERIFY(!ui->window.isWindowModified());
        editor().append("c = b;\n");
        paste(sums);
        answer(QMessageBox::Cancel);
        QVERIFY(editor().text().endsWith("c = b;\n"));
        paste(sums);
        answer(QMessageBox::Save);
        QCOMPARE(readFile(path), "a = 1:2;\nb = a;\nc = b;\n");
        QCOMPARE(editor().text(), sums);
    }

    void leavesAPastedMatrixInTheField()
    {
        paste("M = [1 2;\n     3 4];\n");
        QVERIFY(ui->bench.script()->isBlank());
        QCOMPARE(ui->label("hint"), "Gives 2×2 float64");
    }

    void sweepsTheNumberThatIsChosen()
    {
        QVERIFY(ui->run("scale = 2"));
        paste("n = 3; m = 5;\nB = scale * ones(n, m);\n");
        ui->window.showTab(MainWindow::SweepPage);
        ui->find<QComboBox>("What to vary")->setCurrentText("m from");
        ui->find<QComboBox>("Largest size")->setCurrentText("32");
        ui->click("Start");
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->errors(), QString());
        const ga_sweep &sweep = *ui->window.findChild<SweepTab *>()->state();
        QCOMPARE(sweep.series[0]->points[1]->shape.rows, 3);
        QCOMPARE(sweep.series[0]->points[1]->shape.cols, 32);
        QCOMPARE(ui->window.findChild<SweepTab *>()->controls().values()["sweep.size_name"], "m");
        QVERIFY2(QString(sweep.command).contains("scale=2"), sweep.command);
    }

    void theFitFindsTheParametersThatMadeItsReadings()
    {
        int index = 0;
        for (size_t i = 0; const ga_example *example = ga_example_at(i); i++) {
            ga_job_spec spec = GA_JOB_SPEC_INIT;
            spec.expression = example->expression;
            QVERIFY(!example->file_name || ga_job_check(&spec, nullptr, nullptr) == GA_OK);
            index = qstrcmp(example->file_name, "decay_fit.m") == 0 ? static_cast<int>(i) : index;
        }
        QVERIFY(ui->runExample(index));
        QCOMPARE(ui->errors(), QString());
        const std::array truth{2.0, 0.4, 5.0, 0.7};
        for (qint64 i = 0; i < 4; i++)
            QVERIFY(std::abs(ui->matrix("p").at({i, 0}).re - truth.at(i)) < 0.02);
        QVERIFY(!ui->window.isWindowModified());
        ui->window.findChild<MessageBar *>()->clear();
        QTRY_COMPARE(ui->window.minimumSizeHint().expandedTo({1280, 680}), QSize(1280, 680));
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<ScriptTests>();

#include "test_script.moc"
