#include "child.h"
#include "random_user.h"
#include "suites.h"
#include "ui/import/import_dialog.h"

#include <QAbstractItemView>

// No input may crash or hang the window.
class AnyInputTests : public QObject
{
    Q_OBJECT

    static void pressEveryKeyInEveryView(const QWidget &owner)
    {
        for (QAbstractItemView *view : owner.findChildren<QAbstractItemView *>()) {
            const QAbstractItemModel *model = view->model();
            for (int role = 0; model && role <= Qt::InitialSortOrderRole; role++) {
                model->data({}, role);
                if (model->rowCount() == 0) {
                    model->headerData(0, Qt::Horizontal, role);
                    model->headerData(0, Qt::Vertical, role);
                }
            }
            for (const QString &key : RandomUser::keys()) {
                if (view->isVisible() && !QStringList{"Esc", "Ctrl+S", "Menu"}.contains(key))
                    QTest::keySequence(view, QKeySequence(key));
            }
        }
    }

private slots:
    void takesKeysInEmptyViews()
    {
        if (!continuesInChild(*this))
            return;
        Driver ui;
        for (int tab = MainWindow::MatrixPage; tab <= MainWindow::DevicesPage; tab++) {
            ui.window.showTab(static_cast<MainWindow::Tab>(tab));
            QVERIFY(ui.waitUntilIdle());
            pressEveryKeyInEveryView(ui.window);
        }
    }

    void takesKeysInAnEmptyPreview()
    {
        const QTemporaryDir folder;
        Driver ui;
        for (const char *content : {"", "\n", "# only a remark\n", "1,2\n3,oops\n"}) {
            ui.opener().open({writeFile(folder, "m.csv", content)});
            QVERIFY(ui.waitUntilIdle());
            if (auto *dialog = ui.window.findChild<ImportDialog *>()) {
                QTest::keySequence(ui.find<QWidget>("Preview"), QKeySequence::Copy);
                pressEveryKeyInEveryView(*dialog);
                dialog->reject();
            }
            QVERIFY(ui.waitUntilIdle() && !ui.opener().importer().isAsking());
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        }
    }

    // GPUARITH_TEST_SEEDS=100-199 tries others.
    void survivesRandomInput_data()
    {
        const QString usual = qEnvironmentVariableIsSet("GPUARITH_FULL_TESTS") ? "1-12" : "1-3";
        const QStringList range = qEnvironmentVariable("GPUARITH_TEST_SEEDS", usual).split('-');
        QTest::addColumn<unsigned>("seed");
        for (unsigned seed = range.first().toUInt(); seed <= range.last().toUInt(); seed++)
            QTest::addRow("%u", seed) << seed;
    }

    void survivesRandomInput()
    {
        if (!continuesInChild(*this))
            return;
        qputenv("PATH", QDir::currentPath().toLocal8Bit()); // so there is no ssh to be found
        QFETCH(unsigned, seed);
        RandomUser user(seed);
        for (int moves = 0; moves < 400; moves++)
            QVERIFY(user.move());
        user.ui().bench.engine().stop();
        QVERIFY(user.ui().waitUntilIdle());
    }
};

[[maybe_unused]] const bool isRegistered = registerSuite<AnyInputTests>();

#include "test_any_input.moc"
