#pragma once

#include "ui/session/workbench.h"

#include <QGridLayout>
#include <QWidget>

struct Actions;

// A card per device, and the reason when there is no GPU.
class DevicesTab : public QWidget
{
public:
    DevicesTab(Workbench &bench, const Actions &actions);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void showDevices();
    QLayout *buttonsFor(const ga_device &saved);

    Workbench &m_bench;
    QGridLayout *m_cards = new QGridLayout;
};
