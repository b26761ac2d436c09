passproof_layer(passes passproof_ir)
