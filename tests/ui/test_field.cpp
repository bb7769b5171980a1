#include "driver.h"
#include "suites.h"
#include "ui/common/chart.h"
#include "ui/session/command_bar.h"
#include "ui/session/editor.h"
#include "ui/session/matrix_figure.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QLineEdit>
#include <QTextBlock>
#include <QTextBrowser>

// One-liners, and looking at what they give.
class FieldTests : public QObject
{
    Q_OBJECT

    std::unique_ptr<Driver> ui;
    QLineEdit *field = nullptr;

    void insert(const QString &pattern) const
    {
        QAction operation;
        operation.setData(pattern);
        emit ui->window.commands().operations->triggered(&operation);
    }

    void add(const QString &name, qint64 rows, qint64 cols, const std::vector<double> &cells) const
    {
        NamedMatrix entry{name, {}, {}};
        ga_matrix_create(rows, cols, GA_FLOAT64, cells.data(), entry.matrix.receive(), nullptr);
        ui->bench.add(entry);
    }

private slots:
    void init()
    {
        ui = std::make_unique<Driver>();
        QVERIFY(ui->waitUntilIdle());
        field = ui->find<QLineEdit>("Expression");
    }

    void cleanup() { ui.reset(); }

    void evaluatesNumbersWithoutAComparison()
    {
        QVERIFY(ui->run("N = 128") && ui->run("h = 1 / N; half = N / 2;"));
        QCOMPARE(ui->bench.history().rowCount(), 0);
        QCOMPARE(field->text(), QString());
        QCOMPARE(ui->matrix("h").at({}).re, 0.0078125);
        QVERIFY(ui->run("s = sum(ones(N, half), 'all')"));
        QCOMPARE(ui->bench.history().rowCount(), 1);
        QCOMPARE(ui->matrix("s").at({}).re, 8192);
    }

    void recallsEarlierLinesAndKeepsTheDraft()
    {
        QVERIFY(ui->run("a = 1") && ui->run("b = 2"));
        ui->type("3 +");
        const auto after = [this](Qt::Key key) {
            QTest::keyClick(field, key);
            return field->text();
        };
        QCOMPARE(after(Qt::Key_Up), "b = 2");
        QCOMPARE(after(Qt::Key_Up), "a = 1");
        QCOMPARE(after(Qt::Key_Up), "a = 1");
        QCOMPARE(after(Qt::Key_Down), "b = 2");
        QCOMPARE(after(Qt::Key_Down), "3 +");
    }

    void completesFunctionsAndMatrices()
    {
        add("pressure", 1, 2, {1, 2});
        QAbstractItemView *popup = field->findChild<QCompleter *>()->popup();
        ui->type("2 * ffts");
        QVERIFY(popup->isVisible());
        QCOMPARE(ui->label("hint"), "Press Tab to complete the name");
        QTest::keyClick(popup, Qt::Key_Tab);
        QTest::keyClicks(field, "(pr");
        QTest::keyClick(popup, Qt::Key_Down);
        QTest::keyClick(popup, Qt::Key_Return);
        QCOMPARE(field->text(), "2 * fftshift(pressure");
        QVERIFY(!popup->isVisible() && !ui->bench.engine().isBusy());
    }

    void anOperationKeepsWhatWasTyped()
    {
        add("A", 1, 2, {1, 2});
        ui->type("1 + ");
        insert("abs(%1)");
        QCOMPARE(field->text(), "1 + abs(A)");
        ui->type("C = A + 1");
        insert("%1'");
        QCOMPARE(field->text(), "C = (A + 1)'");
        field->setSelection(5, 1);
        insert("abs(%1)");
        QCOMPARE(field->text(), "C = (abs(A) + 1)'");
    }

    void showsAnyMatrixAsAPictureOrAPlot()
    {
        add("M", 3, 2, {1, 10, 2, 20, -3, NAN});
        ui->click("Picture");
        QVERIFY(ui->waitUntilIdle());
        const auto *figure = ui->find<MatrixFigure>("Figure");
        QVERIFY(figure->isVisible() && figure->picture().heatMap);
        QCOMPARE(figure->picture().summary.min, -3);
        ui->click("Plot");
        QVERIFY(ui->waitUntilIdle());
        const auto *plot = ui->find<Chart>("M");
        QCOMPARE(plot->graphCount(), 2);
        QCOMPARE(plot->graph(1)->dataMainValue(1), 20);

        std::vector<double> spike(100000);
        spike[54320] = 7;
        add("spike", 1, 100000, spike);
        QVERIFY(ui->waitUntilIdle());
        const QCPGraphDataContainer &points = *plot->graph(0)->data();
        QVERIFY(points.size() < 5000);
        QCOMPARE(points.findBegin(54321, false)->value, 7);
        QCOMPARE(ui->bench.history().rowCount(), 0);
    }

    void showsEditsAndConvertsALogicalMatrix()
    {
        QVERIFY(ui->run("L = [1 5; 7 0] > 2"));
        QCOMPARE(ui->errors(), QString());
        QCOMPARE(ui->matrix("L").dtype(), GA_LOGICAL);
        Workspace &workspace = ui->bench.workspace();
        QCOMPARE(typeInto(workspace, workspace.find("L"), {0, 0}, "1"), QString());
        QVERIFY(typeInto(workspace, workspace.find("L"), {0, 0}, "2").contains("cannot hold 2"));
        QVERIFY(ui->run("sum(L, 'all')"));
        QCOMPARE(ui->matrix("ans").at({}).re, 3);
        QCOMPARE(ui->find<QComboBox>("Type")->findText("logical"), -1);

        QVERIFY(ui->run("X = [0 -2.5]"));
        Editor editor(workspace, ui->bench.engine());
        editor.convert(workspace.find("X"), GA_LOGICAL);
        QCOMPARE(ui->matrix("X").dtype(), GA_LOGICAL);
        QCOMPARE(ui->matrix("X").at({0, 1}).re, 1);
    }

    void helpHasTheManualAndEveryFunction()
    {
        ui->window.commands().manual->trigger();
        auto *page = ui->find<QTextBrowser>("Page");
        QCOMPARE(page->document()->firstBlock().text(), "The window");
        emit page->anchorClicked(QUrl("sweep.md#in-the-window"));
        QVERIFY(page->toPlainText().contains("In the window"));

        ui->window.commands().functions->trigger();
        const QString list = page->toPlainText();
        std::array<char, GA_NAME_SIZE> name{};
        for (size_t i = 0; ga_function_name_at(i, name.data()); i++)
            QVERIFY2(list.contains(name.data()), name.data());
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<FieldTests>();

#include "test_field.moc"
