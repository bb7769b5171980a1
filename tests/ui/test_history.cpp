#include "driver.h"
#include "suites.h"

class HistoryTests : public QObject
{
    Q_OBJECT
};

std::unique_ptr<QObject> historyTests()
{
    return std::make_unique<HistoryTests>();
}

#include "test_history.moc"
