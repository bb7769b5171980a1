#include "driver.h"
#include "keys.h"
#include "suites.h"
#include "ui/session/command_bar.h"
#include "ui/sheet/sheet_view.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QSemaphore>

namespace
{

constexpr qint64 tall = 3000000; // many pages, and too large to copy on the GUI thread

Matrix ramp(qint64 rows, qint64 cols, ga_dtype dtype = GA_FLOAT64)
{
    const ga_recipe recipe{sizeof recipe, GA_RECIPE_RAMP, {rows, cols, dtype}, 1, 1, 0, 0};
    Matrix matrix;
    if (ga_matrix_generate(&recipe, nullptr, matrix.receive(), nullptr) != GA_OK)
        qFatal("Cannot make a matrix.");
    return matrix;
}

void enter(const QString &text, const QString &keys = "Return")
{
    for (const QChar key : text)
        QTest::keyClicks(QApplication::focusWidget(), key);
    press(keys);
}

void paste(const QString &text)
{
    QApplication::clipboard()->setText(text);
    press("Ctrl+V");
}

} // namespace

class SheetTests : public QObject
{
    Q_OBJECT

    std::unique_ptr<Driver> ui;
    SheetView *sheet = nullptr;

    void show(Matrix matrix)
    {
        ui->bench.add({"A", std::move(matrix), {}});
        sheet->setFocus();
    }

    QString cells(const QString &name = "A")
    {
        const Matrix &matrix = ui->matrix(name);
        char *text = nullptr;
        ga_area_text(matrix.get(), {0, 0, matrix.rows(), matrix.cols()}, GA_NOTATION_MATLAB,
                     nullptr, &text, nullptr);
        const std::unique_ptr<char, decltype(&free)> owner(text, free);
        return text;
    }

    QString place() { return ui->find<QLineEdit>("Go to cell")->text(); }
    QString hint()
    {
        return ui->find<QLabel>("refusal")->isVisible() ? ui->label("refusal") : QString();
    }

    void choose(const QString &text)
    {
        for (QAction *action : sheet->findChildren<QAction *>()) {
            if (action->text().remove('&') == text)
                return action->trigger();
        }
        qFatal("There is no action %s.", qPrintable(text));
    }

    // Keeps the engine busy until the gate is released, and then calls `done`.
    void occupy(
        QSemaphore &gate, const std::function<void()> &done = [] {})
    {
        ui->bench.engine().start<int>(
            "Running",
            [&gate](const Call &, int) { return gate.tryAcquire(1, 20000) ? GA_OK : GA_CANCELLED; },
            [done](int) { done(); });
    }

private slots:
    void init()
    {
        ui = std::make_unique<Driver>();
        sheet = ui->find<SheetView>("Cells");
    }

    void cleanup() { ui.reset(); }

    void typesRowsAsInASpreadsheet()
    {
        show(ramp(2, 3));
        press("Right");
        enter("7", "Tab");
        enter("8");
        QCOMPARE(place(), "2, 2");
        press("Shift+Left");
        enter("9", "Ctrl+Return");
        QCOMPARE(cells(), "[1 7 8; 9 9 6]");
        QCOMPARE(ui->label("selection"), "1×2 selected: min 9 · max 9 · mean 9 · no NaN");
        press("Ctrl+Z; Ctrl+Z; Ctrl+Z");
        QCOMPARE(cells(), "[1 2 3; 4 5 6]");
        press("Ctrl+Y");
        QCOMPARE(cells(), "[1 7 3; 4 5 6]");
    }

    void pastesGrowsCopiesAndCuts()
    {
        show(ramp(2, 2));
        press("Ctrl+End");
        paste("1,5\t\r\n-2\t3\r\n");
        QCOMPARE(cells(), "[1 2 0; 3 1.5 NaN; 0 -2 3]");
        QVERIFY2(hint().contains("decimal mark") && hint().contains("1 empty"), qPrintable(hint()));
        QCOMPARE(place(), "2:3, 2:3");
        paste("0.1");
        press("Ctrl+Shift+M");
        QCOMPARE(QApplication::clipboard()->text(), "[0.1 0.1; 0.1 0.1]");
        paste("[5 x]");
        QVERIFY(hint().contains("'x' is not a number"));
        press("Ctrl+Home; Shift+Down; Shift+Right; Ctrl+X");
        QCOMPARE(QApplication::clipboard()->text(), "1\t2\n3\t0.1\n");
        QCOMPARE(cells(), "[0 0 0; 0 0 0.1; 0 0.1 0.1]");
        press("Ctrl+Z; Ctrl+Z; Ctrl+Z");
        QCOMPARE(cells(), "[1 2; 3 4]");
    }

    void fillsInsertsAndDeletes()
    {
        show(ramp(2, 2, GA_INT32));
        press("Ctrl+Space; Ctrl+D; Ctrl++");
        QCOMPARE(cells(), "[0 1 2; 0 1 4]");
        QTest::mouseClick(sheet->verticalHeader()->viewport(), Qt::LeftButton, {}, {5, 8});
        QCOMPARE(place(), "1, 1:3");
        choose("Insert rows below");
        press("Ctrl+-");
        QCOMPARE(cells(), "[0 0 0; 0 1 4]");
        choose("Fill with a series…");
        ui->find<QLineEdit>("Step per column")->setText("5");
        ui->window.findChild<QDialog *>()->accept();
        QCOMPARE(cells(), "[0 5 10; 0 1 4]");
    }

    void labelsFollowIntoASavedFile()
    {
        const QTemporaryDir folder;
        ui->bench.open(writeFile(folder, "in.csv", ",x,y\nfirst,1,2\nsecond,3,4\n"));
        QVERIFY(ui->waitUntilIdle());
        choose("Insert rows above");
        choose("Insert columns left");
        ui->bench.save("A", ui->matrix("A"), folder.filePath("out.csv"));
        ui->bench.open(folder.filePath("out.csv"));
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(cells("B"), "[0 0 0; 0 1 2; 0 3 4]");
        QCOMPARE(sheet->model()->headerData(2, Qt::Vertical), "second");
        QCOMPARE(sheet->model()->headerData(1, Qt::Horizontal), "x");
    }

    void textFieldsKeepTheirKeys()
    {
        show(ramp(1, 2));
        enter("5");
        press("Ctrl+L");
        enter("A+1", "Ctrl+A; Ctrl+X; Ctrl+V; Ctrl+V; Ctrl+Z; Home; Del");
        QCOMPARE(ui->find<QLineEdit>("Expression")->text(), "+1");
        QCOMPARE(cells(), "[5 2]");
    }

    void showsFewerDigitsAndColours()
    {
        show(ramp(1, 2));
        enter("3.14159");
        ui->find<QComboBox>("Digits")->setCurrentText("3 digits");
        ui->click("Colour by value");
        const QModelIndex first = sheet->model()->index(0, 0);
        QCOMPARE(first.data(), "3.14");
        QCOMPARE(first.data(Qt::BackgroundRole).value<QColor>(), QColor("#fde725"));
        press("F2; Return");
        QCOMPARE(cells(), "[3.14159 2]");
    }

    void wholeMatricesComeBack()
    {
        show(ramp(1, 2));
        enter("2.5");
        choose("int32");
        QCOMPARE(ui->window.messages().notes(),
                 QStringList("Converting to int32 rounded 1 value."));
        QVERIFY(ui->run("A = 2 * A"));
        QVERIFY(ui->run("A + 1"));
        choose("Keep ans as an input");
        QCOMPARE(hint(), QString());
        choose("Duplicate matrix");
        QCOMPARE(cells("C"), "[7 5]");
        ui->bench.workspace().remove(ui->bench.workspace().find("A"));
        sheet->setFocus();
        press("Ctrl+Z; Ctrl+Z; Ctrl+Z");
        QCOMPARE(cells("ans") + cells(), "[7 5][6 4]");
        press("Ctrl+Z; Ctrl+Z");
        QCOMPARE(cells(), "[2.5 2]");
        QCOMPARE(ui->bench.workspace().rowCount(), 2);
    }

    void aRefusedNameCanBeCorrected()
    {
        show(ramp(1, 1));
        ui->window.commands().rename->trigger();
        enter("2x");
        QVERIFY(hint().contains("2x"));
        press("Home; Del");
        enter("");
        QTRY_COMPARE(ui->bench.currentMatrix()->name, "x");
        QTRY_COMPARE(hint(), QString());
    }

    void undoNamesAMatrixThatWasSetAsideByItsNewName()
    {
        show(ramp(1, 1));
        enter("5");
        show(ramp(2, 2));
        QCOMPARE(ui->bench.workspace().log().title(Way::Undo), "typing in A_1");
    }

    void generatesInTheNewDialog()
    {
        ui->click("New");
        auto *dialog = ui->window.findChild<QDialog *>();
        dialog->findChildren<QComboBox *>().last()->setCurrentIndex(GA_RECIPE_HILBERT);
        dialog->accept();
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->matrix("A").at({2, 2}).re, 0.2);
        QVERIFY(!ui->bench.currentMatrix()->source->expression.isEmpty());
    }

    void keysAndSelectionCrossPages()
    {
        show(ramp(tall, 1, GA_FLOAT32));
        const ga_matrix *original = ui->matrix("A").get();
        press("Ctrl+G");
        enter("100000");
        enter("-1"); // while the figures are still being counted
        QCOMPARE(ui->matrix("A").get(), original);
        QCOMPARE(sheet->currentIndex().data(), "100001");
        press("Ctrl+Shift+Down; Del");
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->matrix("A").at({tall - 1, 0}).re, 0);
        QVERIFY(ui->label("summary").startsWith("min -1 · max 99999 "));
        press("Ctrl+A; Ctrl+C");
        QVERIFY(hint().contains("Save the matrix"));
        press("Ctrl+Z");
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->matrix("A").at({tall - 1, 0}).re, tall);
    }

    void slowEditsKeepTheirOrderAndCanBeStopped()
    {
        const Matrix held = ramp(tall, 1, GA_FLOAT32);
        show(held);
        enter("7");
        enter("8");
        press("Ctrl+Z");
        QCOMPARE(ui->matrix("A").get(), held.get());
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->matrix("A").at({0, 0}).re, 7);
        QCOMPARE(ui->matrix("A").at({1, 0}).re, 2);
        QCOMPARE(held.at({}).re, 1);

        QSemaphore gate;
        occupy(gate);
        press("Ctrl+A; Del");
        ui->click("Stop");
        gate.release();
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->matrix("A").at({}).re, 7);
        QVERIFY(hint().startsWith("Stopped"));

        occupy(gate, [&] { ui->bench.workspace().put({"A", held, {}}); });
        press("Del");
        gate.release();
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->matrix("A").get(), held.get());
        QVERIFY(hint().contains("replaced"));
    }

    void aRunWaitsForALargeEdit()
    {
        const Matrix held = ramp(tall, 1);
        show(held);
        QVERIFY(ui->waitUntilIdle());
        RunRequest request;
        request.expression = "A(1, 1) + A(end, 1)";
        ui->window.commandBar().setRequest(request);
        sheet->setFocus();
        enter("5", ""); // which Run enters, and so starts the copy
        ui->window.commands().run->trigger();
        QVERIFY(ui->waitUntilIdle() && ui->waitUntilIdle());
        QCOMPARE(ui->matrix("ans").at({}).re, tall + 5);
    }

    void undoKeepsToItsBudgetAndOutlivesAClash()
    {
        Workspace workspace(ramp(10, 10).bytes() * 2);
        for (int i = 0; i < 5; i++)
            workspace.put({"A", ramp(10, 10), QString::number(i)});
        while (workspace.log().next(Way::Undo))
            workspace.travel(Way::Undo, {});
        QCOMPARE(workspace.entries()[0].origin, "2");

        workspace.remove(workspace.find("A"));
        workspace.put({"A", ramp(1, 1), {}});
        workspace.travel(Way::Undo, {});
        QCOMPARE(workspace.at(workspace.find("A_1"))->origin, "2");
        workspace.clear();
        QVERIFY(!workspace.log().next(Way::Undo) && !workspace.log().next(Way::Redo));
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<SheetTests>();

#include "test_sheet.moc"
