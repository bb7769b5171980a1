#include "driver.h"
#include "suites.h"
#include "ui/common/text.h"
#include "ui/compare/picture_table.h"
#include "ui/session/history.h"
#include "ui/session/viewport.h"
#include "ui/sheet/matrix_model.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>
#include <QTest>
#include <QTextDocument>

namespace
{

Matrix zeros(qint64 rows, qint64 cols, ga_dtype dtype = GA_FLOAT64)
{
    Matrix matrix;
    if (ga_matrix_create(rows, cols, dtype, nullptr, matrix.receive(), nullptr) != GA_OK)
        qFatal("Cannot make a matrix.");
    return matrix;
}

Run runHolding(const QString &expression, const Matrix &matrix)
{
    Run run;
    run.request.expression = expression;
    ga_run_record record{};
    ga_comparison blank{};
    blank.runs[0] = blank.runs[1] = &record;
    run.comparison = copyOf(blank, false);
    RunCells &cells = run.cells.emplace();
    cells.pictures[0].matrix = cells.pictures[1].matrix = matrix;
    return run;
}

} // namespace

class ModelTests : public QObject
{
    Q_OBJECT

private slots:
    void workspaceNamesRenamesAndRemoves()
    {
        Workspace workspace;
        const QAbstractItemModelTester tester(&workspace);
        const QSignalSpy refusals(&workspace, &Workspace::refused);
        workspace.put({"A", zeros(1, 1), {}});
        QCOMPARE(workspace.unusedName({"B"}), "C");
        const QModelIndex b = workspace.put({"B", zeros(2, 2), {}});
        QCOMPARE(workspace.put({"B", zeros(3, 3), {}}), b);
        QCOMPARE(workspace.at(b)->matrix.rows(), 3);

        for (const char *bad : {"A", "2x", "end", ""})
            QVERIFY2(!workspace.setData(b, bad, Qt::EditRole), bad);
        QCOMPARE(refusals.size(), 4);
        QVERIFY(workspace.setData(b, "weights", Qt::EditRole));
        workspace.remove(workspace.find("A"));
        QCOMPARE(workspace.rowCount(), 1);
        QCOMPARE(workspace.index(0).data(), "weights");
    }

    void onlyUntouchedExampleMatricesAreDisposable()
    {
        Workspace workspace;
        const QModelIndex a = workspace.put({"A", zeros(1, 1), "example", true});
        QCOMPARE(workspace.setAside("A"), QString());
        QCOMPARE(typeInto(workspace, a, {}, "5"), QString());
        QCOMPARE(workspace.setAside("A"), "A_1");
    }

    void editsCopyOnlyASharedMatrix()
    {
        Workspace workspace;
        Engine engine;
        Editor editor(workspace, engine);
        MatrixModel model(workspace, editor);
        const QAbstractItemModelTester tester(&model);
        model.show(workspace.put({"A", zeros(2, 3, GA_INT32), {}}));
        const ga_matrix *original = model.matrix()->get();
        QVERIFY(model.setData(model.index(1, 2), "7", Qt::EditRole));
        QCOMPARE(model.matrix()->get(), original);

        const Matrix held = *model.matrix();
        QVERIFY(model.setData(model.index(1, 2), "8", Qt::EditRole));
        QVERIFY(!model.setData(model.index(1, 2), "8.5", Qt::EditRole));
        QCOMPARE(model.index(1, 2).data(), "8");
        QCOMPARE(held.at({1, 2}).re, 7);

        workspace.put({"A", zeros(5, 1), {}});
        QCOMPARE(model.rowCount(), 5);
        workspace.remove(workspace.find("A"));
        QCOMPARE(model.rowCount(), 0);
    }

    void tallMatricesComeInPages()
    {
        const Cell last{2097120, 0};
        Picture picture;
        picture.matrix = zeros(last.row + 1, 1, GA_FLOAT32);
        const Matrix otherResult = picture.matrix;
        QCOMPARE(picture.matrix.set(last, "0.1"), QString());

        PictureModel model;
        const QAbstractItemModelTester tester(&model);
        model.show(picture, otherResult);
        QCOMPARE(model.rowCount(), GridModel::partSize);
        QVERIFY(!model.indexOf(last).isValid());
        model.turnTo(last);
        const QModelIndex index = model.indexOf(last);
        QCOMPARE(index.row(), model.rowCount() - 1);
        QCOMPARE(index.data(), "0.1");
        QCOMPARE(model.headerData(index.row(), Qt::Vertical, Qt::DisplayRole), "2097121");
        QCOMPARE(model.markedText(last).marks, (std::vector{false, false, true}));
        QCOMPARE(model.markedText({}).marks, std::vector{false});
    }

    void historyDropsTheOldestMatricesButNoRun()
    {
        const Matrix small = zeros(10, 10);
        History history(4 * small.bytes());
        const QAbstractItemModelTester tester(&history);
        for (const char *expression : {"first", "second", "third"})
            history.add(runHolding(expression, small));
        QVERIFY(history.at(0).cells && history.at(1).cells && !history.at(2).cells);
        QCOMPARE(history.index(2).data(), "first");

        history.add(runHolding("beyond the budget", zeros(100, 100)));
        QVERIFY(history.at(0).cells && !history.at(1).cells);
    }

    void zoomingKeepsTheCellUnderThePointer()
    {

        const QPointF pointer(230.2, 100.2);
        Viewport viewport;
        viewport.setPaneSize({300, 300});
        viewport.reset(8192, 8192);
        const std::optional<Cell> before = viewport.cellAt(pointer);
        QVERIFY(before);
        viewport.zoomBy(500, pointer);
        QVERIFY(viewport.cellAt(pointer) == before);

        viewport.panBy({-1e9, -1e9});
        QVERIFY(viewport.cellAt({299, 299}) == (Cell{8191, 8191}));
        viewport.fit();
        QCOMPARE(viewport.place().region().rows, 8192);
    }

    void aSingleColumnLiesAlongThePane()
    {
        Viewport viewport;
        viewport.setPaneSize({300, 300});
        viewport.reset(2097121, 1);
        QCOMPARE(viewport.place().shown, QRectF(0, 0, 300, 300));
        QVERIFY(viewport.cellAt({150, 7}) == (Cell{1048560, 0}));
        viewport.step(1, 0);
        QVERIFY(viewport.selected() == (Cell{1, 0}));
    }

    void toolTipsStayPlain()
    {
        const QString markup = "<b>bold</b> & <img src=x>";
        QTextDocument document;
        document.setHtml(text::toolTip(markup));
        QCOMPARE(document.toPlainText(), markup);
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<ModelTests>();

#include "test_models.moc"
