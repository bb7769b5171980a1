#include "driver.h"
#include "suites.h"

class TimingTests : public QObject
{
    Q_OBJECT
};

std::unique_ptr<QObject> timingTests()
{
    return std::make_unique<TimingTests>();
}

#include "test_timing.moc"
