#include "driver.h"
#include "suites.h"

#include <QClipboard>
#include <QDialog>
#include <QLabel>

class DoctorTests : public QObject
{
    Q_OBJECT

    std::unique_ptr<Driver> ui;

    QDialog *open() const
    {
        ui->window.commands().checkSetUp->trigger();
        return ui->find<QDialog>("doctor");
    }

    static QString headline(const QDialog *dialog)
    {
        return dialog->findChild<QLabel *>("headline")->text();
    }

private slots:
    void init()
    {
        ui = std::make_unique<Driver>();
        QVERIFY(ui->waitUntilIdle());
    }

    void cleanup() { ui.reset(); }

    void showsAndCopiesWhatWasFound()
    {
        const QDialog *dialog = open();
        QVERIFY(!dialog->isModal());
        QCOMPARE(headline(dialog), "Checking…");
        QCOMPARE(open(), dialog);
        QVERIFY(ui->waitUntilIdle());
        ui->click("Copy as text");
        const QString copied = QGuiApplication::clipboard()->text().simplified();
        QVERIFY(copied.startsWith(headline(dialog)));
        QVERIFY(copied.contains("ok .mat reader"));
        const auto labels = dialog->findChildren<QLabel *>();
        QVERIFY(labels.size() > 12);
        for (const QLabel *label : labels)
            QVERIFY2(copied.contains(label->text()), qPrintable(label->text()));
    }

    void aStoppedCheckCanBeRepeated()
    {
        const QDialog *dialog = open();
        ui->bench.engine().stop();
        QVERIFY(ui->waitUntilIdle());
        QCOMPARE(headline(dialog), "The check ended before it was done.");
        QVERIFY(!ui->find<QAbstractButton>("Copy as text")->isEnabled());
        ui->click("Check again");
        QVERIFY(ui->waitUntilIdle());
        QVERIFY(ui->find<QAbstractButton>("Copy as text")->isEnabled());
    }

    void closingItEarlyLeavesTheWindowWorking()
    {
        open()->reject();
        QVERIFY(ui->waitUntilIdle());
        QVERIFY(ui->run("ones(2) + 1"));
        QCOMPARE(ui->errors(), "");
        QCOMPARE(ui->bench.currentRun()->comparison->verdict, GA_IDENTICAL);
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<DoctorTests>();

#include "test_doctor.moc"
