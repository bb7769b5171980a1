#include "driver.h"
#include "suites.h"
#include "ui/persistence/workspace_files.h"
#include "ui/session/matrix_figure.h"

#include <QComboBox>
#include <QLineEdit>
#include <QTableView>

// A workbook's sheets in the import dialog, and pictures in the tabs that show cells.
class WorkbookAndPictureTests : public QObject
{
    Q_OBJECT

    std::unique_ptr<Driver> ui;
    QTemporaryDir folder;

    bool openPlain(const QString &name, QRgb colour, QImage::Format format)
    {
        QImage picture(30, 60, QImage::Format_RGB32);
        picture.fill(colour);
        const QString path = folder.filePath(name);
        return picture.convertToFormat(format).save(path) && ui->open(path);
    }

    QRgb shownIn(const QString &widget, double across = 0.5) const
    {
        const QImage image = ui->find<QWidget>(widget)->grab().toImage();
        return image.pixel(qRound(across * image.width()), image.height() / 2);
    }

    bool chooseSheet(int index)
    {
        ui->find<QComboBox>("Sheet")->setCurrentIndex(index);
        return ui->waitUntilIdle();
    }

private slots:
    void init()
    {
        ui = std::make_unique<Driver>();
        QVERIFY(ui->waitUntilIdle());
    }

    void cleanup() { ui.reset(); }

    void aSheetIsChosenAndRemembered()
    {
        ui->opener().open({QFINDTESTDATA("../data/workbooks/libreoffice.xlsx")});
        QVERIFY(ui->waitUntilIdle());
        QVERIFY(!ui->find<QWidget>("Separator")->isVisible());
        QCOMPARE(ui->find<QLineEdit>("Name")->text(), "Sales_2024");
        QCOMPARE(ui->find<QTableView>("Preview")->model()->index(4, 3).data().toString(), "0.6");

        QVERIFY(chooseSheet(3));
        QVERIFY2(ui->label("importDetails").startsWith("Line 3, column 2 (cell B3)"),
                 qPrintable(ui->label("importDetails")));
        QVERIFY(!ui->find<QWidget>("Load")->isEnabled());
        ui->find<QLineEdit>("Leave out")->setText("2");
        QVERIFY(ui->waitUntilIdle());
        QVERIFY(ui->find<QWidget>("Load")->isEnabled());

        QVERIFY(chooseSheet(2));
        QCOMPARE(ui->find<QLineEdit>("Leave out")->text(), "");
        ui->click("Load");
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(ui->matrix("Log").at({2, 1}).re, 1e20);
        QCOMPARE(ui->bench.currentMatrix()->source->choices.variable, "Log");
    }

    void aGreyPictureOpensAsOneAndATableAsATable()
    {
        QVERIFY(openPlain("grey.png", qRgb(90, 90, 90), QImage::Format_Grayscale8));
        QVERIFY(ui->find<QWidget>("Figure")->isVisible());
        QCOMPARE(shownIn("Figure"), qRgb(90, 90, 90));
        ui->click("Grey");
        QVERIFY(ui->waitUntilIdle());
        QVERIFY(!qIsGray(shownIn("Figure")));

        QVERIFY(ui->open(writeFile(folder, "table.csv", "1,2\n")));
        QVERIFY(ui->find<QWidget>("Cells")->isVisible());
    }

    void aResultOfAPictureIsOneAlsoInASavedWorkspace()
    {
        QVERIFY(openPlain("photo.png", qRgb(200, 100, 50), QImage::Format_RGB888));
        QVERIFY(ui->run("N = 255 - photo"));
        QCOMPARE(shownIn("CPU as a picture", 0.2), qRgb(55, 155, 205));
        QVERIFY(ui->run("m = mean(photo(:, :, 1))"));
        QVERIFY(!ga_is_photo(ui->matrix("m").get()));

        const QString saved = folder.filePath("photo.gpuarith");
        ui->window.files().document().save(saved);
        QVERIFY(ui->waitUntilIdle());
        cleanup();
        init();
        ui->opener().open({saved});
        QVERIFY(ui->waitUntilIdle());
        QVERIFY(ga_is_photo(ui->matrix("N").get()));
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<WorkbookAndPictureTests>();

#include "test_workbooks_pictures.moc"
