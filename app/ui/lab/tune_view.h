#pragma once

#include "gpuarith.h"
#include "ui/common/parts.h"
#include "ui/lab/block_map.h"
#include "ui/session/verdict_banner.h"

#include <QTreeWidget>

#include <memory>

// The outcome of trying block shapes, or of a stress.
class TrialsView : public QStackedWidget
{
    Q_OBJECT

public:
    TrialsView();

    void showBlocks(std::shared_ptr<const ga_trials> trials);
    void showStress(const std::shared_ptr<const ga_trials> &trials);
    void clear() { setCurrentIndex(0); }
    void setBannerShown(bool isShown)
    {
        m_banner->setVisible(isShown);
    } // not while another says the same

signals:
    void blockChosen(int x, int y);

private:
    void present(const ga_trials &trials, bool isStress);
    void readOut();

    VerdictBanner *m_banner = new VerdictBanner;
    QWidget *m_blocks = new QWidget;
    BlockMap *m_map = new BlockMap;
    Label *m_readout = Label::make()->named("trial")->wrap();
    QTreeWidget *m_shapes = described(new QTreeWidget, "Shapes tried");
};
