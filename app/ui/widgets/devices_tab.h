#pragma once

#include "ui/model/workbench.h"

#include <QGridLayout>
#include <QWidget>

// A card per device, and the reason when there is no GPU.
class DevicesTab : public QWidget
{
public:
    explicit DevicesTab(Workbench &bench);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void showDevices();

    Workbench &m_bench;
    QGridLayout *m_cards;
};
