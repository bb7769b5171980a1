#include "driver.h"
#include "suites.h"

class SweepTests : public QObject
{
    Q_OBJECT
};

std::unique_ptr<QObject> sweepTests()
{
    return std::make_unique<SweepTests>();
}

#include "test_sweep.moc"
