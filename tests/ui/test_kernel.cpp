// Writing a kernel, which needs no GPU. The tests of compiling need the toolkit.
#include "kernel_driver.h"
#include "keys.h"
#include "suites.h"
#include "ui/lab/cuda_lexer.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>

class KernelTests : public QObject
{
    Q_OBJECT

    std::unique_ptr<KernelDriver> ui;

    QString hint() const { return ui->label("kernelHint"); }
    QListWidget &messages() const { return *ui->find<QListWidget>("Compiler's messages"); }

    bool compile(const QString &source)
    {
        ui->write(source);
        return ui->waitUntilAllIdle();
    }

    long styleOf(const QString &word) const
    {
        ui->editor().recolor();
        return ui->editor().SendScintilla(QsciScintilla::SCI_GETSTYLEAT,
                                          static_cast<long>(ui->editor().text().indexOf(word)));
    }

private slots:
    void init()
    {
        ui = std::make_unique<KernelDriver>();
        QVERIFY(!ui->window.findChild<QsciScintilla *>());
        QVERIFY(ui->openLesson("vector-add"));
    }

    void cleanup() { ui.reset(); }

    void showsALessonAndPlansItsLaunch()
    {
        QVERIFY(ui->label("notice").contains("24 threads"));
        QCOMPARE(ui->matrix("B").cols(), 1000);
        QVERIFY(!ui->window.isWindowModified());
        QCOMPARE(ui->window.size(), QSize(1366, 768));
        REQUIRE_COMPILER();
        QVERIFY2(hint().contains("4 blocks of 256 threads"), qPrintable(hint()));
        QCOMPARE(ui->label("Meaning of n"), "1000");
        ui->fill("Block", "n / 10");
        QVERIFY2(hint().contains("10 blocks of 100 threads"), qPrintable(hint()));
        QVERIFY(ui->window.isWindowModified());
        ui->fill("Block", "8x4x2");
        ui->fill("Grid", "3, 2, ceil(n / 300)");
        QVERIFY2(hint().contains("3×2×4 blocks of 8×4×2 threads"), qPrintable(hint()));
        ui->fill("Grid", "n / 2000");
        QVERIFY2(hint().contains("rounded down"), qPrintable(hint()));
        ui->fill("Expected result", "A + nobody");
        QVERIFY2(hint().contains("nobody"), qPrintable(hint()));
    }

    void saysWhyItCannotRun()
    {
        if (ui->lab().gpu())
            QSKIP("This machine has a GPU.");
        QVERIFY(!ui->menu().run->isEnabled() && !ui->menu().stress->isEnabled());
        const QString &failure = ui->lab().compiler().failure();
        QVERIFY(ui->banner().contains(failure.isEmpty() ? ui->bench.devices()->no_gpu_reason
                                                        : failure));
        ui->editor().setFocus();
        press("F5; Ctrl+Return");
        QVERIFY(!ui->bench.engine().isBusy());
        QVERIFY(!ui->window.isWindowModified());
    }

    void coloursAndCompletesCuda()
    {
        QCOMPARE(styleOf("__global__"), long{CudaLexer::Keyword});
        QCOMPARE(styleOf("blockIdx"), long{CudaLexer::KeywordSet2});
        theme::setAppearance(theme::Appearance::Dark);
        QTRY_COMPARE(ui->editor().lexer()->paper(CudaLexer::Keyword),
                     QApplication::palette().base().color());
        theme::setAppearance(theme::Appearance::Light);

        ui->write({});
        QTest::keyClicks(&ui->editor(), "__syncw");
        QTest::keyClick(&ui->editor(), Qt::Key_Return);
        QTest::keyClicks(&ui->editor(), "(); // one thread");
        QTest::keyClick(&ui->editor(), Qt::Key_Return);
        QCOMPARE(ui->lab().kernel().source, "__syncwarp(); // one thread\n");
    }

    void marksTheLatestErrorsAtTheirLines()
    {
        REQUIRE_COMPILER();
        ui->write("this will be gone before it is compiled");
        QTest::qWait(270); // its compilation has begun
        QVERIFY(compile(addKernel("int idle;\n    /* größe */ out[i] = A[i] + nobody;")));
        QVERIFY2(ui->label("compilerState").startsWith("1 error"),
                 qPrintable(ui->label("compilerState")));
        QCOMPARE(ui->editor().markersAtLine(0), 0U);
        QCOMPARE(ui->editor().markersAtLine(4), 1U << CodeEditor::ErrorMark);
        QListWidgetItem *error = messages().findItems("Line 5: ", Qt::MatchStartsWith).value(0);
        QVERIFY(error && error->text().contains("nobody"));
        QTest::mouseClick(messages().viewport(), Qt::LeftButton, {},
                          messages().visualItemRect(error).center());
        QTest::keyClicks(&ui->editor(), "1;//");
        QVERIFY(ui->editor().text().contains("A[i] + 1;//nobody;"));
        QVERIFY(ui->waitUntilAllIdle());
        QCOMPARE(ui->editor().markersAtLine(3), 1U << CodeEditor::WarningMark);
        QCOMPARE(ui->editor().markersAtLine(4), 0U);
        QVERIFY(compile(addKernel()));
        QVERIFY(messages().isHidden());
    }

    void bindsParametersBySuggestion()
    {
        REQUIRE_COMPILER();
        const QString source =
            "__global__ void add(const float *p, const float *q, float *c, int %1) {}";
        QVERIFY(compile(source.arg("len")));
        QCOMPARE(ui->details(), KernelDetails::Arguments);
        QVERIFY2(ui->headline().startsWith("Next, say what goes into p, q"),
                 qPrintable(ui->banner()));
        QVERIFY(ui->find<QLabel>("Problem of p")->isHidden());
        QCOMPARE(ui->label("Origin of len"), "by elimination");
        ui->click("Suggestion for p");
        QCOMPARE(ui->lab().kernel().arguments, QStringList{"p=A"});
        ui->fill("Value of p", "");
        ui->click("Accept all suggestions");
        QCOMPARE(ui->lab().kernel().arguments.join(' '), "p=A q=B");
        QVERIFY(!ui->offers("Accept all suggestions"));
        ui->fill("Value of len", "n / 4");
        QCOMPARE(ui->label("Meaning of len"), "250");
        QCOMPARE(ui->lab().plan()->problem, "");

        QVERIFY(compile(source.arg("n")));
        QCOMPARE(ui->lab().plan()->problem, "");
        QVERIFY(compile(source.arg("len")));
        QCOMPARE(ui->label("Meaning of len"), "250");

        ui->find<QComboBox>("Kernel's type")->setCurrentText("float64");
        QVERIFY(ui->label("Problem of p").contains("cannot hold A, which is float64"));
    }

    void picksOneOfSeveralFunctions()
    {
        REQUIRE_COMPILER();
        auto *picker = ui->find<QComboBox>("Function");
        QVERIFY(picker->isHidden());
        QVERIFY(compile(addKernel() +
                        "template <int N> __global__ void fill(float *out) { *out = N; }\n"
                        "__global__ void add(float *out) {}"));
        QVERIFY2(ui->banner().contains("several"), qPrintable(ui->banner()));
        QVERIFY(picker->isVisible());
        picker->setCurrentIndex(2);
        emit picker->activated(2);
        QVERIFY(ui->waitUntilAllIdle());
        QCOMPARE(ui->lab().compiler().program()->chosen->line, 7);
        picker->lineEdit()->selectAll();
        QTest::keyClicks(picker, "fill<3>");
        QVERIFY(ui->waitUntilAllIdle());
        QCOMPARE(ui->lab().compiler().program()->chosen->line, 6);

        QVERIFY(compile(addKernel()));
        QVERIFY2(ui->lab().compiler().program()->chosen, qPrintable(hint()));
        QCOMPARE(ui->lab().kernel().function, QString());
    }

    void compilesWithFastMathOnRequest()
    {
        REQUIRE_COMPILER();
        QVERIFY(compile(addKernel("out[i] = A[i] / B[i];")));
        QVERIFY(!QString(ui->lab().compiler().program()->ptx).contains("div.approx"));
        ui->find<QCheckBox>("Fast math")->click();
        QVERIFY(ui->waitUntilAllIdle());
        QVERIFY(QString(ui->lab().compiler().program()->ptx).contains("div.approx"));
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<KernelTests>();

#include "test_kernel.moc"
